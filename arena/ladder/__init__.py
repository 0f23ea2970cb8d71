"""Accepting bots: authors' tokens, submissions, and the runs that follow an upload."""
