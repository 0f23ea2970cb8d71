"""Writing to a terminal, a table format or a folder, so that users' text stays text."""
