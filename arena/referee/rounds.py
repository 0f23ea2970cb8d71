"""A log's rounds. Those of a long match are compressed as they are played, and decoded only when they are read."""

import zlib
from abc import abstractmethod
from array import array
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from operator import eq
from typing import Any, Generic, TypeVar, overload

import msgspec
from msgspec import Raw, Struct

BLOCK = 500  # rounds that are compressed together. Stored logs depend on it.
_JUMPS_KEPT = 32  # blocks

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
        blocks = range(0, len(rounds), BLOCK)
        totals = [[0] * len(rounds[-1].payoffs)]
        compressed: list[memoryview] = []
        if isinstance(rounds, GrowingRounds):
            totals, compressed = rounds.totals.copy(), rounds.compressed.copy()
        for first in blocks[len(compressed) :]:
            compressed.append(_compressed(block := rounds[first : first + BLOCK]))
            totals.append(_added(totals[-1], block))
        return cls(len(rounds), totals[:-1], compressed)


class LongRounds(Sequence[RoundLog[Any]]):
    """It reads like a list of rounds, but decodes them only as they are read."""

    totals: list[list[int]]
    """Each seat's score before each block, as far as that has been worked out."""

    @abstractmethod
    def _round(self, number: int) -> RoundLog[Any]: ...

    @property
    @abstractmethod
    def payoffs(self) -> Sequence[Sequence[int]]:
        """By seat and round."""

    @overload
    def __getitem__(self, at: int) -> RoundLog[Any]: ...
    @overload
    def __getitem__(self, at: slice) -> list[RoundLog[Any]]: ...
    def __getitem__(self, at: int | slice) -> RoundLog[Any] | list[RoundLog[Any]]:
        numbers = range(len(self))
        return list(map(self._round, numbers[at])) if isinstance(at, slice) else self._round(numbers[at])

    def __iter__(self) -> Iterator[RoundLog[Any]]:
        return map(self._round, range(len(self)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | LongRounds) and len(self) == len(other) and all(map(eq, self, other))

    __hash__ = None  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy, or a pickle, is a plain list."""
        return list, (list(self),)


class LazyRounds(LongRounds):
    """The rounds of a log that was read."""

    def __init__(
        self, encoded: Sequence[Raw] | Blocks, seats: int, decode: Callable[[int, Raw], RoundLog[Any]]
    ) -> None:
        """`decode` takes a round's number and its encoding."""
        self._decode = decode
        self._encoded: Callable[[int], Raw]
        if isinstance(encoded, Blocks):
            self._encoded, self._count, self.totals = _Reader(encoded.compressed), encoded.count, encoded.totals
        else:
            self._encoded, self._count, self.totals = encoded.__getitem__, len(encoded), [[0] * seats]

    def __len__(self) -> int:
        return self._count

    def _round(self, number: int) -> RoundLog[Any]:
        return self._decode(number, self._encoded(number))

    @cached_property
    def payoffs(self) -> Sequence[Sequence[int]]:
        try:
            return _by_seat(_flat(self), len(self))
        except OverflowError:  # no game pays so much, and a replay will say so
            return payoffs_by_seat(list(self))


class GrowingRounds(LongRounds):
    """The rounds of a match that is being played. Each block is compressed once the next begins."""

    def __init__(self, seats: int, decode: Callable[[Raw], RoundLog[Any]]) -> None:
        self.compressed: list[memoryview] = []
        self.totals, self._decode, self._encoded = [[0] * seats], decode, _Reader(self.compressed)
        self._earlier, self._earlier_payoffs = 0, array("q")
        self._latest: list[RoundLog[Any]] = []

    def __len__(self) -> int:
        return self._earlier + len(self._latest)

    def append(self, played: RoundLog[Any]) -> None:
        if len(block := self._latest) == BLOCK:
            self.compressed.append(_compressed(block))
            self.totals.append(_added(self.totals[-1], block))
            self._earlier_payoffs += _flat(block)
            self._earlier, self._latest = self._earlier + BLOCK, []
        self._latest.append(played)

    def _round(self, number: int) -> RoundLog[Any]:
        return self._decode(self._encoded(number)) if number < self._earlier else self._latest[number - self._earlier]

    @property
    def payoffs(self) -> Sequence[Sequence[int]]:
        return _by_seat(self._earlier_payoffs + _flat(self._latest), len(self))


def payoffs_by_seat(rounds: Sequence[RoundLog[Any]]) -> Sequence[Sequence[int]]:
    """Each seat's payoff in each round."""
    if isinstance(rounds, list):
        return list(zip(*[played.payoffs for played in rounds], strict=True))
    assert isinstance(rounds, LongRounds)
    return rounds.payoffs


def totals_before(rounds: Sequence[RoundLog[Any]], number: int, seats: int) -> list[int]:
    """Each seat's score when a round is dealt."""
    known = rounds.totals if isinstance(rounds, LongRounds) else [[0] * seats]
    for block in range(len(known), number // BLOCK + 1):
        known.append(_added(known[-1], rounds[(block - 1) * BLOCK : block * BLOCK]))
    return _added(known[number // BLOCK], rounds[number - number % BLOCK : number])


def _added(totals: list[int], rounds: Iterable[RoundLog[Any]]) -> list[int]:
    return list(map(sum, zip(totals, *[played.payoffs for played in rounds], strict=True)))


def _compressed(block: Sequence[RoundLog[Any]]) -> memoryview:
    return memoryview(zlib.compress(msgspec.msgpack.encode(block), 1))


class _Reader:
    """Gives a round's encoding by its number. It keeps the block that it is in, and the last few that it jumped to."""

    def __init__(self, compressed: Sequence[memoryview]) -> None:
        self._open = lambda at: msgspec.msgpack.decode(zlib.decompress(compressed[at]), type=list[Raw])
        self._jump_to = lru_cache(_JUMPS_KEPT)(self._open)
        self._latest: tuple[int, list[Raw]] = -1, []

    def __call__(self, number: int) -> Raw:
        at, block = self._latest
        if (wanted := number // BLOCK) != at:
            self._latest = at, block = wanted, (self._open if wanted == at + 1 else self._jump_to)(wanted)
        return block[number % BLOCK]


def _flat(rounds: Iterable[RoundLog[Any]]) -> "array[int]":
    return array("q", chain.from_iterable(played.payoffs for played in rounds))


def _by_seat(flat: "array[int]", rounds: int) -> list[Sequence[int]]:
    seats = len(flat) // max(1, rounds)
    return [flat[seat::seats] for seat in range(seats)]
