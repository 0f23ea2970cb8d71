"""Helping an author to make a bot better."""
