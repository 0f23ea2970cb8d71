"""Commands for those who write a bot or a game."""
