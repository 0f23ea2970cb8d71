"""From what a user wrote, in a config or on a command line, to terms and entrants."""
