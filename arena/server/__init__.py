"""`arena serve`: the live site."""
