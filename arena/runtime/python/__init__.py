"""Bots written in Python: loading them, calling them, their messages, and advice for their authors."""
