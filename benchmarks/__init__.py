"""Measurements of speed and of the statistics. Run each as `python -m benchmarks.NAME`."""
