"""A bot's own process: starting it, confining it, and holding it to its limits."""
