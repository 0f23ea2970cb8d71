"""Tournaments: scheduling sets, playing them, and computing the results."""
