"""Playing sets, on this machine or on a cluster."""
