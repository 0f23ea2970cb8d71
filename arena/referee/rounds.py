"""A log's rounds. Those of a long match stay encoded until they are read, so that one round costs little."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any, Generic, TypeVar, overload

import msgspec
from msgspec import Raw, Struct

BLOCK = 500  # rounds that are compressed together. Stored logs depend on it.

ActionT = TypeVar("ActionT")


class RoundLog(Struct, Generic[ActionT], frozen=True, omit_defaults=True, gc=False):
    deck: tuple[str, ...] | None
    """None if the round shuffled nothing."""
    actions: list[ActionT]
    payoffs: tuple[int, ...]
    reshuffles: tuple[tuple[str, ...], ...] = ()


class Blocks(Struct, frozen=True, array_like=True):
    """A long match's rounds, as they are stored."""

    count: int
    totals: list[list[int]]  # each seat's score before each block
    compressed: list[memoryview]

    @classmethod
    def of(cls, rounds: Sequence[RoundLog[Any]]) -> "Blocks":
        totals, compressed = [[0] * len(rounds[0].payoffs)], []
        for first in range(0, len(rounds), BLOCK):
            block = rounds[first : first + BLOCK]
            totals.append(_added(totals[-1], block))
            compressed.append(memoryview(zlib.compress(msgspec.msgpack.encode(block), 1)))
        return cls(len(rounds), totals[:-1], compressed)


class LazyRounds(Sequence[RoundLog[Any]]):
    def __init__(self, encoded: Sequence[Raw] | Blocks, decode: Callable[[int, Raw], RoundLog[Any]]) -> None:
        """`decode` takes a round's number and its encoding."""
        self._decode = decode
        self._encoded: Callable[[int], Raw]
        if isinstance(encoded, Blocks):
            block = lru_cache(1)(
                lambda at: msgspec.msgpack.decode(zlib.decompress(encoded.compressed[at]), type=list[Raw])
            )
            self._encoded = lambda number: block(number // BLOCK)[number % BLOCK]
            self._numbers, self.totals = range(encoded.count), encoded.totals
        else:
            self._encoded, self._numbers, self.totals = encoded.__getitem__, range(len(encoded)), []

    def __len__(self) -> int:
        return len(self._numbers)

    @overload
    def __getitem__(self, at: int) -> RoundLog[Any]: ...
    @overload
    def __getitem__(self, at: slice) -> list[RoundLog[Any]]: ...
    def __getitem__(self, at: int | slice) -> RoundLog[Any] | list[RoundLog[Any]]:
        if isinstance(at, slice):
            return [self[number] for number in self._numbers[at]]
        number = self._numbers[at]
        return self._decode(number, self._encoded(number))


def totals_before(rounds: Sequence[RoundLog[Any]], number: int, seats: int) -> list[int]:
    """Each seat's score when a round is dealt."""
    first, totals = 0, [0] * seats
    if isinstance(rounds, LazyRounds) and rounds.totals:
        first, totals = number - number % BLOCK, rounds.totals[number // BLOCK]
    return _added(totals, (rounds[earlier] for earlier in range(first, number)))


def _added(totals: list[int], rounds: Iterable[RoundLog[Any]]) -> list[int]:
    for played in rounds:
        totals = [total + payoff for total, payoff in zip(totals, played.payoffs, strict=True)]
    return totals
