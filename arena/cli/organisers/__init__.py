"""Commands for those who run a tournament."""
