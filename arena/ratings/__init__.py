"""Ratings and intervals: numbers in, numbers out."""
