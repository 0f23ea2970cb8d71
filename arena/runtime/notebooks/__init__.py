"""Running the cells of a notebook or of its export. All of this happens in the bot's own process."""
