"""Ranges as players write them, such as `TT+, A2s-A5s, 0.5 KJo`. Here a hand is its place in `ALL_HANDS`."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from arena.cards import Rank, Suit
from arena.games.holdem.hands import ALL_HANDS, place_of_indexes

_RANK, _SUIT, _NUMBER = "(10|[2-9tjqka])", "([cdhs♠])", r"(?:\d+\.?\d*|\.\d+)(?:e-?\d+)?"
_WEIGHT = rf"{_NUMBER}(?:\s*%)?"
_KIND = rf"(?:{_RANK}{_SUIT}\s*{_RANK}{_SUIT}|{_RANK}{_RANK}[so]?)"
_PLUS = r"(?:\+|\s+\+(?![^\S\n]+\w))"  # not as in `TT + AK`, where it may mean "and"
_HANDS = rf"(?:any|random|none|{_KIND}(?:{_PLUS}|\s*-\s*{_KIND})?)"
_END = r"(?=[\s,;]|$)"
_PARTS = (  # the first that fits is taken, so `22 AA` is two pairs
    rf"(?P<hands>{_HANDS})\s*:\s*(?P<weight>{_WEIGHT}){_END}",
    rf"(?P<hands>{_HANDS}){_END}(?!\s*[(*%])",
    rf"(?P<weight>{_WEIGHT})\s*\*?\s*\((?P<group>[^()]*)\){_END}",
    rf"\[(?P<percent>{_NUMBER})\](?P<group>[^][]*)\[/(?P=percent)\]{_END}",
    rf"(?P<weight>{_WEIGHT})(?P<gap>\s*\*\s*|[^\S\n]+|(?<=%)|(?![\d.]))(?P<hands>{_HANDS}){_END}",
)
_PLAIN = str.maketrans("♣♦♥♧♢♡♤–—\xa0", "cdhcdh♠-- ")  # a spade stays, because `AK♠` is not `AKs`
_EMOJI = "\ufe0f"  # phones add this to a suit's symbol


class _Kind(NamedTuple):
    """Such as `TT`, `AK`, `AKs` or `AhKh`."""

    high: int
    low: int
    suits: str  # "" for any, "s", "o", or the suit of each card

    def hands(self) -> list[int]:
        if len(self.suits) == 2:
            suits = [(Suit.parse(self.suits[0]) - 1, Suit.parse(self.suits[1]) - 1)]
        else:
            suits = [(a, b) for a in range(4) for b in range(4) if self.suits != ("o" if a == b else "s")]
            suits = [(a, b) for a, b in suits if a > b or self.high != self.low]
        return [place_of_indexes(4 * self.high - 8 + a, 4 * self.low - 8 + b) for a, b in suits]

    def __str__(self) -> str:
        high, low = Rank(self.high).letter, Rank(self.low).letter
        return high + self.suits[0] + low + self.suits[1] if len(self.suits) == 2 else high + low + self.suits


class _Part(NamedTuple):
    text: str
    kinds: list[_Kind]
    weight: float
    maybe: list[_Kind]  # what some programs take it to mean as well


def read(text: str) -> list[float]:
    """The weight of each hand."""
    parts = list(_parts(text.replace(_EMOJI, "")))
    if not parts:
        raise ValueError("the text of the range is empty: write hands such as 'TT+, AQs+', or 'any'")
    weights = [0.0] * len(ALL_HANDS)
    owners: dict[int, tuple[_Part, set[int]]] = {}
    for part in parts:
        hands = {hand for kind in part.kinds for hand in kind.hands()}
        for hand in hands:
            earlier, its_hands = owners.get(hand, (part, hands))
            if earlier.weight != part.weight and not hands < its_hands:
                cure = "To make an exception, put the smaller part after one that has all of its hands"
                raise _unreadable(part.text, f"{earlier.text!r} gives some of its hands another weight. {cure}")
            if earlier.weight != part.weight or len(hands) >= len(its_hands):
                weights[hand], owners[hand] = part.weight, (part, hands)
    for part in parts:
        if any(hand not in owners for kind in part.maybe for hand in kind.hands()):
            first, last = part.kinds[0], part.maybe[-1]
            raise _unreadable(part.text, f"players differ on what it means. Write {first} or {first}-{last}")
    return weights


def read_kind(text: str) -> list[int]:
    """The hands of one kind, such as `AKs` or `AhKh`."""
    plain = text.replace(_EMOJI, "").strip().translate(_PLAIN).lower()
    if not re.fullmatch(_KIND, plain):
        raise ValueError(f"{text!r} is not a hand: write it like 'AhKh', 'AKs' or 'TT'")
    return _kind(plain, text).hands()


def _parts(text: str) -> Iterator[_Part]:
    plain, at = text.translate(_PLAIN), 0
    reach = None  # the part before, if its weight might be meant for the next hands too
    while found := re.compile(r"[^\s,;]").search(plain, at):
        start = found.start()
        if re.search("[,;\n]", plain[at:start]):
            reach = None
        match = next(filter(None, (pattern.match(plain, start) for pattern in _patterns())), None)
        if not match:
            raise _unknown(re.split("[,;\n]", text[start:])[0].strip())
        at, fields = match.end(), match.groupdict()
        written = text[start:at]
        number = f"{fields['percent']}%" if "percent" in fields else fields.get("weight")
        if reach is not None and number is None:
            cure = "Add a comma, or write the hands in brackets, as in 0.5(AA, KK)"
            raise _unreadable(text[reach:at], f"the weight may be for one hand or for both. {cure}")
        reach = start if "gap" in fields else None
        weight = 1.0 if number is None else _weight(number, written)
        if "group" in fields:
            yield from _group(text[match.start("group") : match.end("group")], weight, written)
        else:
            yield _part(fields["hands"].lower(), weight, written)


@cache
def _patterns() -> list[re.Pattern[str]]:
    return [re.compile(pattern, re.IGNORECASE | re.ASCII) for pattern in _PARTS]


def _group(inside: str, weight: float, written: str) -> list[_Part]:
    parts = list(_parts(inside))
    if not parts or any(part.weight != 1 for part in parts):
        raise _unreadable(written, "brackets must hold hands that have no weights of their own")
    return [part._replace(weight=weight) for part in parts]


def _weight(number: str, written: str) -> float:
    weight = float(number.rstrip("%")) / 100 if number.endswith("%") else float(number)
    if weight > 1:
        raise _unreadable(written, "a weight is from 0 to 1, or from 0% to 100%")
    return weight


def _part(hands: str, weight: float, written: str) -> _Part:
    if hands in ("any", "random", "none"):
        every = [_Kind(high, low, "") for high in range(2, 15) for low in range(2, high + 1)]
        return _Part(written, [] if hands == "none" else every, weight, [])
    ends = sorted(_kind(end.strip(), written) for end in hands.removesuffix("+").split("-"))
    first, last, maybe = ends[0], ends[-1], []
    if hands.endswith("+"):
        last = first._replace(high=14, low=14) if first.high == first.low else first._replace(low=first.high - 1)
        if first.high - first.low == 1:
            maybe = _run(first, first._replace(high=14, low=13))[1:]
    in_line = first.high == last.high or first.high - first.low == last.high - last.low
    if not in_line or first.suits != last.suits or (first.high == first.low) != (last.high == last.low):
        raise _unreadable(written, "a dash joins like hands, as in 22-66, A2s-A5s or 65s-T9s")
    return _Part(written, _run(first, last), weight, maybe)


def _run(first: _Kind, last: _Kind) -> list[_Kind]:
    steps, climbs = range(last.low - first.low + 1), first.high != last.high
    return [_Kind(first.high + step * climbs, first.low + step, first.suits) for step in steps]


def _kind(text: str, written: str) -> _Kind:
    ranks = [int(Rank.parse(rank)) for rank in re.findall(_RANK, text)]
    suits = re.findall("[cdhso]", text.replace("♠", "s"))
    if ranks[0] == ranks[1]:
        if len(set(suits)) == 1:
            raise _unreadable(written, "it has one card twice" if suits[1:] else "a pair takes no s or o")
        suits.sort(reverse=True)
    elif ranks[0] < ranks[1]:
        suits.reverse()
    return _Kind(max(ranks), min(ranks), "".join(suits))


def _unknown(written: str) -> ValueError:
    if re.fullmatch(rf"(top\s*)?{_NUMBER}\s*%", written, re.IGNORECASE):
        return _unreadable(written, "a weight needs hands after it. For the best 15% of hands, use Range.top(0.15)")
    return _unreadable(written, "write hands like TT+, 22-66, AQs+, A2s-A5s, KJo, AhKh or 0.5 KJo, with commas between")


def _unreadable(written: str, reason: str) -> ValueError:
    return ValueError(f"cannot read {written!r} in the range: {reason}")


def write(weights: Sequence[float]) -> str:
    """Text that `read` turns into exactly these weights."""
    lines = [[_Kind(rank, rank, "") for rank in range(14, 1, -1)]]
    lines += [
        [_Kind(high, low, suits) for low in range(high - 1, 1, -1)] for suits in "so" for high in range(14, 2, -1)
    ]
    if weights[0] and len(set(weights)) == 1:
        return _weighted("any", weights[0])
    parts = []
    for line in lines:
        for found, group in groupby(line, key=lambda kind: {weights[hand] for hand in kind.hands()}):
            kinds = list(group)
            if len(found) > 1:
                hands = sorted(hand for kind in kinds for hand in kind.hands() if weights[hand])
                parts += [_weighted("".join(map(str, ALL_HANDS[hand])), weights[hand]) for hand in hands]
            elif weight := max(found):
                first, last = kinds[0], kinds[-1]
                run = f"{first}" if first == last else f"{last}+" if first == line[0] else f"{first}-{last}"
                parts.append(_weighted(run, weight))
    return ", ".join(parts) or "none"


def _weighted(hands: str, weight: float) -> str:
    return hands if weight == 1 else f"{weight!r} {hands}"
