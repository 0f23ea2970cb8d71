"""An author's tools: starting a bot, checking it, and going back to a decision that it made."""
