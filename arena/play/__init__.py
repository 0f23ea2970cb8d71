"""People at the table: their opponents, the terminal, and their record."""
