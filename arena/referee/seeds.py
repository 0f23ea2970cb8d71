"""Everything random comes from one secret, by one-way derivations."""

import hashlib
import secrets
import struct
from collections.abc import Iterable
from operator import itemgetter
from typing import Any

import msgspec

Shuffled = tuple[tuple[Any, ...], tuple[str, ...]]
"""Cards in their new order, and the same as a log spells them."""

_AHEAD = 50
_MOST_KEPT = 2_500  # each takes a kilobyte, so those of a longer match are made again for the next
_PLACE = struct.Struct("<QQ")


def new_secret() -> bytes:
    return secrets.token_bytes(16)


def secret_from(seed: int | str) -> bytes:
    return derive(b"", "seed", str(seed))


def derive(key: bytes, *parts: object) -> bytes:
    """A keyed hash. It tells nothing about the key, or about the hash of other parts."""
    return hashlib.blake2b(msgspec.json.encode(parts), key=key, digest_size=16).digest()


def permutation(key: bytes, size: int) -> list[int]:
    """An order of `range(size)`: that of a random 64-bit number for each. No Python version can change it."""
    numbers = struct.unpack(f"<{size}Q", hashlib.shake_128(key).digest(8 * size))
    return sorted(range(size), key=numbers.__getitem__)


def seat_seeds(key: bytes, seats: int) -> list[str]:
    """What each bot's generators are seeded from. `key` is the match's own."""
    return [derive(key, "seat", seat).hex() for seat in range(seats)]


class Deals:
    """The shuffles of a set. Each of its matches gets the same ones."""

    def __init__(self, key: bytes, rounds: int = 0) -> None:
        """`rounds` says how many will be dealt, where many sets repay importing numpy."""
        self._key, self._alone = key, 0 if rounds >= _AHEAD else _AHEAD
        self._cards: tuple[Any, ...] = ()
        self._names: tuple[str, ...] = ()
        self._made: dict[tuple[int, int], tuple[tuple[Any, ...], Shuffled]] = {}

    def shuffle(self, round_number: int, count: int, given: Iterable[Any]) -> Shuffled:
        """The shuffle of a round that has had `count` shuffles already."""
        cards, made = tuple(given), self._made.get((round_number, count))
        if made and (made[0] is cards or made[0] == cards):
            return made[1]
        if len(self._made) >= _MOST_KEPT:
            self._made.clear()
        if cards != self._cards:
            self._cards, self._names = cards, tuple(map(str, cards))
        if len(cards) < 2:
            return cards, self._names
        if count == 0 and round_number >= self._alone and not made:
            self._shuffle_ahead(range(round_number, round_number + _AHEAD))
        else:
            reorder = itemgetter(*permutation(self._key + _PLACE.pack(round_number, count), len(cards)))
            self._made[round_number, count] = cards, (reorder(cards), reorder(self._names))
        return self._made[round_number, count][1]

    def _shuffle_ahead(self, rounds: range) -> None:
        """The same orders as `permutation` gives, many at once. Only a long match repays importing numpy."""
        import numpy as np

        cards, size = self._cards, len(self._cards)
        noise = b"".join([hashlib.shake_128(self._key + _PLACE.pack(number, 0)).digest(8 * size) for number in rounds])
        orders = np.frombuffer(noise, "<u8").reshape(-1, size).argsort()
        decks, names = (np.fromiter(items, object, size)[orders].tolist() for items in (cards, self._names))
        for number, deck, spelt in zip(rounds, decks, names, strict=True):
            self._made[number, 0] = cards, (tuple(deck), tuple(spelt))
