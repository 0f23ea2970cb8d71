"""Measuring work without a clock."""

import contextlib
import tracemalloc
from types import SimpleNamespace


def calls_to(monkeypatch, owner, name):
    """A list that gets the arguments of each call to this function or method."""
    calls, real = [], getattr(owner, name)

    def counted(*arguments, **keywords):
        calls.append(arguments)
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, name, counted)
    return calls


@contextlib.contextmanager
def memory():
    """Afterwards, `peak` is the most bytes that the block had allocated at once."""
    used = SimpleNamespace()
    tracemalloc.start()
    try:
        yield used
        used.peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
