"""Many matches: which sets to play, and what each comes to."""
