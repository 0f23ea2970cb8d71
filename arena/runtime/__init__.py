"""How a bot is started and spoken to, and how it can fail."""
