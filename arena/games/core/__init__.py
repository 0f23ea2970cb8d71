"""Code shared by all games. It is one package so that every other name under `arena.games` is free for a game."""
