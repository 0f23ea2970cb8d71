"""The store, and all that is worked out from it."""
