"""Turning a config file or command-line arguments into terms and entrants."""
