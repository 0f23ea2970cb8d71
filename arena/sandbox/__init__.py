"""A bot's own process: starting it, confining it, and enforcing its limits."""
