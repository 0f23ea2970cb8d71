"""Many matches: the config, the entrants, the schedule, the workers, the store and the standings."""
