"""A real ladder whose trials and reviews have less time."""

import sys

from tests.support.web import serving


def hurried(config, seconds=1, most_seconds=120, kept_bytes="reviews.KEPT_BYTES"):
    start = (
        "import runpy, sys; from arena.ladder import reviews, trials;"
        f"trials.SECONDS, trials.MOST_SECONDS, reviews.KEPT_BYTES = {seconds}, {most_seconds}, {kept_bytes};"
        "del sys.argv[:3]; runpy.run_module('arena', run_name='__main__')"
    )
    return serving(config, "--ladder", "--no-play", through=[sys.executable, "-c", start])
