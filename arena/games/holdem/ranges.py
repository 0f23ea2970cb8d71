"""The hands that an opponent may hold, each with a weight."""

import reprlib
from array import array
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import compress
from typing import TYPE_CHECKING, Any

from arena.cards import Card
from arena.games.holdem import range_text
from arena.games.holdem.hands import ALL_HANDS, Hand, place_of

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

BEST_FIRST = """
AA KK QQ JJ TT 99 88 AKs 77 AQs AJs AKo ATs AQo AJo KQs 66 A9s ATo KJs A8s KTs KQo A7s A9o KJo 55 QJs K9s A5s A6s
A8o KTo QTs A4s A7o K8s A3s QJo K9o A5o A6o Q9s K7s JTs A2s QTo 44 A4o K6s K8o Q8s A3o K5s J9s Q9o JTo K7o A2o K4s
Q7s K6o K3s T9s J8s 33 Q6s Q8o K5o J9o K2s Q5s T8s K4o J7s Q4s Q7o T9o J8o K3o Q6o Q3s 98s T7s J6s K2o 22 Q2s Q5o
J5s T8o J7o Q4o 97s J4s T6s J3s Q3o 98o 87s T7o J6o 96s J2s Q2o T5s J5o T4s 97o 86s J4o T6o 95s T3s 76s J3o 87o T2s
85s 96o J2o T5o 94s 75s T4o 93s 86o 65s 84s 95o T3o 92s 76o 74s T2o 54s 85o 64s 83s 94o 75o 82s 73s 93o 65o 53s 63s
84o 92o 43s 74o 72s 54o 64o 52s 62s 83o 42s 82o 73o 53o 63o 32s 43o 72o 52o 62o 42o 32o
"""
"""The 169 kinds of hand, by their exact equity before the flop against one random hand."""


class Range(Collection[Hand]):
    """Hands of two cards, each with a weight up to 1. An opponent holds each in proportion to its weight.

    `Range.parse("TT+, AQs+, 0.5 KJo")` and `Range.top(0.15)` are the usual ways to make one. It cannot be changed.
    """

    __slots__ = ("_weights",)

    def __init__(self, weights: "Mapping[Any, float] | ArrayLike") -> None:
        """From a dict whose keys are two cards or text such as `AKs`, or from a number for each of `ALL_HANDS`.

        If any weight is above 1, all are divided by the largest.
        """
        if isinstance(weights, str):
            raise TypeError(f"to read a range from text, write Range.parse({weights!r})")
        self._weights = _checked(_by_hand(weights) if isinstance(weights, Mapping) else weights)

    @classmethod
    def parse(cls, text: str) -> "Range":
        """Read parts such as `TT+`, `22-66`, `AQs+`, `A2s-A5s`, `KJo`, `AhKh` and `0.5 KJo`, with commas between."""
        if not isinstance(text, str):
            raise TypeError(f"Range.parse needs text such as 'TT+, AQs+', not {text!r}")
        return _parsed(text)

    @classmethod
    def top(cls, share: float) -> "Range":
        """The best hands before the flop: whole kinds, such as `AKs`, that come nearest to this share of all hands."""
        if isinstance(share, str) or not 0 <= share <= 1:
            raise ValueError(f"Range.top needs a share from 0 to 1, such as 0.15 for 15%, not {share!r}")
        weights, room = array("d", [0.0]) * len(ALL_HANDS), share * len(ALL_HANDS)
        for rank, hands in enumerate(kinds_best_first() if share else ()):
            if rank and room < len(hands) / 2:
                break
            room -= len(hands)
            for hand in hands:
                weights[hand] = 1.0
        return _of(weights)

    @property
    def weights(self) -> "NDArray[np.float64]":
        """The weight of each of `ALL_HANDS`, as a read-only array."""
        import numpy as np

        return np.frombuffer(self._weights, np.float64)

    def weight(self, hand: Iterable[Card] | str) -> float:
        """The weight of two cards, or 0. For a kind such as `AKs`, it is the mean of its hands."""
        weights = [self._numbers()[place] for place in places_named(hand)]
        return weights[0] if len(set(weights)) == 1 else sum(weights) / len(weights)

    def __contains__(self, hand: Any) -> bool:
        """A kind such as `AKs` is in the range if all of its hands are."""
        return all(self._numbers()[place] for place in places_named(hand))

    def __iter__(self) -> Iterator[Hand]:
        return compress(ALL_HANDS, self._numbers())

    def __len__(self) -> int:
        return len(ALL_HANDS) - self._numbers().tolist().count(0)

    def __eq__(self, other: object) -> bool:
        return self._weights == other._weights if isinstance(other, Range) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._numbers()))  # that of bytes differs from process to process

    def __str__(self) -> str:
        return range_text.write(self._numbers().tolist())

    def __repr__(self) -> str:
        return f"Range.parse({str(self)!r})"

    def _numbers(self) -> "memoryview[float]":
        return memoryview(self._weights).cast("d")


Against = Range | str | Iterable[Card]


def as_range(against: Against) -> Range:
    if isinstance(against, Range):
        return against
    if isinstance(against, str):
        return _parsed(against)
    cards = tuple(against) if isinstance(against, Iterable) else ()
    if len(cards) != 2 or not all(isinstance(card, Card) for card in cards):
        raise TypeError(f"against must be a Range, its text, or two cards, not {reprlib.repr(against)}")
    weights = array("d", [0.0]) * len(ALL_HANDS)
    weights[place_of(cards)] = 1.0
    return _of(weights)


def places_named(hand: Iterable[Card] | str) -> list[int]:
    """The places in `ALL_HANDS` of two cards, or of text such as `AhKh` or `AKs`."""
    return range_text.read_kind(hand) if isinstance(hand, str) else [place_of(hand)]


@lru_cache(maxsize=1)
def kinds_best_first() -> list[list[int]]:
    return [range_text.read_kind(kind) for kind in BEST_FIRST.split()]


@lru_cache(maxsize=256)  # a bot may pass the same text on every turn
def _parsed(text: str) -> Range:
    return _of(array("d", range_text.read(text)))


def _of(weights: "array[float]") -> Range:
    """With no checks, and so with no need of numpy."""
    made = Range.__new__(Range)
    made._weights = weights.tobytes()
    return made


def _by_hand(weights: Mapping[Any, float]) -> list[float]:
    found: dict[int, float] = {}
    for hand, weight in weights.items():
        for place in places_named(hand):
            if place in found and found[place] != weight:
                raise ValueError(f"{_name(place)} is given two weights, {found[place]} and {weight}")
            found[place] = weight
    return [found.get(place, 0.0) for place in range(len(ALL_HANDS))]


def _checked(given: "ArrayLike") -> bytes:
    import numpy as np

    wanted = "Range needs a dict from hands to weights, or a weight for each of the 1,326 ALL_HANDS"
    try:
        weights = np.asarray(given, dtype=np.float64)
    except (TypeError, ValueError):
        raise TypeError(f"{wanted}. Each weight is a number") from None
    if weights.shape != (len(ALL_HANDS),):
        raise ValueError(f"{wanted}, not an array of shape {weights.shape}")
    if len(wrong := np.flatnonzero(~np.isfinite(weights) | (weights < 0))):
        cure = ". numpy.nan_to_num turns nan into 0" if np.isnan(weights[wrong[0]]) else ""
        raise ValueError(
            f"a weight is 0 or more, and finite, but that of {_name(wrong[0])} is {weights[wrong[0]]}{cure}"
        )
    return bytes((np.abs(weights) / max(1.0, weights.max())).tobytes())  # `abs` makes -0.0 the same bytes as 0.0


def _name(place: int) -> str:
    return "".join(map(str, ALL_HANDS[place]))
