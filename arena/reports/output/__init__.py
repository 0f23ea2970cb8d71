"""Output to a terminal, a table format or a folder, with users' text escaped."""
