"""A long match's luck is measured from little memory."""

import tracemalloc

from arena.referee.log import terms_of
from arena.referee.replay import replay
from tests.support.tables import play, sample


def test_the_meter_keeps_under_200_bytes_a_round(factories):
    log = play(factories("none"), *[sample("holdem/caller")] * 2, game="holdem", rounds=1_000)
    tracemalloc.start()
    try:
        meter = terms_of(log).luck_meter()
        for hand in replay(log):
            meter.watch(0, hand)
            meter.watch(1, hand)
        held = tracemalloc.get_traced_memory()[0]
        del meter
        held -= tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
    assert 50_000 < held < 200_000
