"""The Poker Hand History format (https://phh.readthedocs.io): TOML, with one hand in a file or one in each table."""

import re
import tomllib
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import Any

from arena.errors import InputError
from arena.games.core.catalog import built_in
from arena.games.core.notation import NamedHistory, ReadableNotation
from arena.games.poker.phh.codes import CODES
from arena.games.poker.phh.export import hand_lines
from arena.games.poker.phh.playback import HandHistory
from arena.games.poker.rules import PokerRound
from arena.games.poker.types import Options
from arena.games.poker.variant import Variant
from arena.text import listed

_FIELDS_OF_A_HAND = {"variant", "antes", "blinds_or_straddles", "starting_stacks", "actions"}

# tomllib takes quadratic time and memory over a key of very many parts.
_ENDLESS_KEY = re.compile(r"""(?:^|[{,])[ \t\[]*+(?:(?:[\w-]++|"[^"\n]*+"|'[^'\n]*+')[ \t]*+\.[ \t]*+){50}""", re.M)

# Card rooms head a hand in many ways, but most go on to list its seats. Neither line can be TOML, or a config's key.
_CARD_ROOM = re.compile(r"^(?:PokerStars [\w ]{1,30}#\d|Seat \d+ ?[:-] )", re.M)


class Phh(ReadableNotation):
    name = "phh"
    title = "PHH"
    suffixes = (".phh", ".phhs")
    max_bytes = 32 * 2**20

    def __init__(self, variant: Variant) -> None:
        self._title = variant.game.title
        own = [name for name, code in CODES.items() if isinstance(variant.game, type(built_in(code.game)))]
        self._codes = {CODES[name].betting: name for name in own}

    def read(self, text: str, source: str) -> list[NamedHistory]:
        try:
            document = _parse(text, source)
        except InputError:
            self.refuse_other_formats(text, source)
            raise
        if document.keys() & _FIELDS_OF_A_HAND:
            return [NamedHistory("", partial(HandHistory, document))]
        hands = {key: table for key, table in document.items() if isinstance(table, dict) and key[:1] != "_"}
        if not hands:
            raise InputError(f"{source} holds no poker hand")
        return [NamedHistory(key, partial(HandHistory, table)) for key, table in hands.items()]

    def refuse_other_formats(self, text: str, source: str) -> None:
        if _CARD_ROOM.search(text):
            raise InputError(
                f"{source} looks like a card room's own text, but hand histories must be PHH, in a .phh or .phhs "
                "file; PokerKit converts the text of several card rooms, as with HandHistory.from_pokerstars"
            ) from None

    def objection(self, options: Options) -> str | None:
        if options.betting in self._codes:
            return None
        return f"PHH has no code for {options.betting} {self._title}, only for {listed(self._codes)}"

    def write(
        self, match_id: str, rounds: Iterable[PokerRound], names: Sequence[str], viewer: int | None
    ) -> Iterator[str]:
        for place, hand in enumerate(rounds):
            if place:
                yield ""
            yield f"[{hand.number + 1}]"
            yield from hand_lines(hand, self._codes[hand.options.betting], names, viewer)


def _parse(text: str, source: str) -> dict[str, Any]:
    try:
        if _ENDLESS_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = re.search(r"\(at line (\d+)", str(error))
        line = place[1] if place else text.rstrip("\n").count("\n") + 1
        raise InputError(f"{source}:{line}: this is not valid TOML: {error}") from None
    except RecursionError:
        raise InputError(f"{source}: its keys or values are nested too deeply") from None
    except (ValueError, ArithmeticError):
        raise InputError(f"{source}: it contains a number that is too long to read") from None
