"""Commands for authors of bots and games."""
