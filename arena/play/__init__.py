"""Human play: opponents, the terminal interface, and the record of play."""
