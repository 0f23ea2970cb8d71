"""An ask as people type it: `J`, `jacks`, `10 from seat 2`, `Ann, do you have any queens?`"""

import re
from collections.abc import Sequence

from arena.cards import Card, Rank
from arena.games.gofish.types import Ask, Observation
from arena.text import listed, shorten

_FILLER = {"ask", "for", "from", "any", "do", "you", "have", "got", "give", "me", "your", "please"}


def read_ask(text: str, obs: Observation, names: Sequence[str]) -> Ask:
    words, target = _without_target(text.casefold(), obs, names)
    words = words if words == ["a"] else [word for word in words if word not in _FILLER]
    if len(words) > 1 and words[0] in ("a", "an") and not words[1].isdecimal():
        del words[0]
    if target is None and len(words) == 2 and words[1].isdecimal() and len(words[1]) < 3:
        target = int(words.pop())
    if len(words) != 1:
        raise ValueError(f"{shorten(text.strip(), 40)!r} is not an ask; name one rank, such as J or sevens")
    rank = _rank(words[0])
    targets = list(dict.fromkeys(ask.target for ask in obs.legal))
    if target is None and len(targets) > 1:
        choices = listed((f"'{rank.plural} from {names[seat]}'" for seat in targets), "or")
        raise ValueError(f"say whom to ask: {choices}")
    return Ask(targets[0] if target is None else target, rank)


def _without_target(text: str, obs: Observation, names: Sequence[str]) -> tuple[list[str], int | None]:
    """Longer names are tried first, so that `bot-2` is not taken for `bot`. A name alone is read as a rank."""
    spellings = [(f"seat {seat}", seat) for seat in range(len(names))]
    spellings += [(name.casefold(), seat) for seat, name in enumerate(names) if seat != obs.seat]
    for spelling, seat in sorted(spellings, key=lambda pair: -len(pair[0])):
        rest, found = re.subn(rf"(?<!\w){re.escape(spelling)}(?!\w)", " ", text, count=1)
        if found and _words(rest):
            return _words(rest), seat
    return _words(text), None


def _words(text: str) -> list[str]:
    return re.sub(r"['’]s\b|[,?!.:]", " ", text).split()


def _rank(word: str) -> Rank:
    for spelling in (word, word.removesuffix("s")):
        try:
            return Rank.parse(spelling)
        except ValueError:
            continue
    try:
        return Card.parse(word).rank
    except ValueError:
        raise ValueError(f"{shorten(word, 40)!r} is not a rank: write 2 to 10, J, Q, K or A") from None
