"""What all games are made of. It is one package so that every other name under `arena.games` is free for a game."""
