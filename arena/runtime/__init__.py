"""How a bot is started, how the referee talks to it, and how it can fail."""
