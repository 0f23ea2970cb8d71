"""Running a bot: its files, loading it, its process, the wire, and what confines it."""
