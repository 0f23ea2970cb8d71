"""One match: its seats, deals and faults, the log that it leaves, and the replay of that log."""
