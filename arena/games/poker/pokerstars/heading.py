"""The first two lines of a hand: its number, game, stakes, time and table."""

import hashlib
import re
from typing import NamedTuple

from arena.games.poker.rules import PokerRound

GAMES = {"holdem": "Hold'em", "omaha": "Omaha"}

_BETTING = {"no-limit": "No Limit", "limit": "Limit", "pot-limit": "Pot Limit"}
_ROUNDS = 100_000  # no match has more, so the last five digits of a hand's number are its round
_ID_DIGITS = 11  # with more, a hand's number would not fit the 64 bits that trackers give it
_UNITS = ("", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX")
_TENS = ("", "X", "XX", "XXX", "XL")  # the blinds stop doubling before level 50


class Table(NamedTuple):
    name: str
    number: int

    @classmethod
    def of(cls, match_id: str) -> "Table":
        if not re.fullmatch(r"[0-9a-f]{11,32}", match_id):  # a log that another program wrote may have any id
            match_id = hashlib.blake2b(match_id.encode(errors="surrogatepass"), digest_size=7).hexdigest()
        return cls(match_id, int(match_id[:_ID_DIGITS], 16))

    def heading(self, hand: PokerRound) -> tuple[str, str]:
        setup = hand.setup
        game = f"{GAMES[hand.variant.game.name]} {_BETTING[setup.betting]}"
        small, big = setup.bet_sizes[::2] if setup.betting == "limit" else setup.blinds
        if hand.options.format == "freezeout":
            tens, units = divmod((setup.blinds[1] // hand.options.blinds[1]).bit_length(), 10)
            event = f"Tournament #{self.number}, Freeroll  {game} - Level {_TENS[tens]}{_UNITS[units]}"
            table = f"'{self.number} 1' {hand.seats}-max"
        else:
            event, table = f" {game}", f"'{self.name}' {hand.seats}-max (Play Money)"
        number = self.number * _ROUNDS + hand.number
        return (
            f"PokerStars Hand #{number}: {event} ({small}/{big}) - {_time(hand.number)}",
            f"Table {table} Seat #{setup.button + 1} is the button",
        )


def _time(seconds: int) -> str:
    """A log has no time, and a tracker refuses a hand without one. So each round takes a second."""
    minutes, hours, days = seconds // 60, seconds // 3600, seconds // 86400
    return f"2020/01/{days + 1:02} {hours % 24:02}:{minutes % 60:02}:{seconds % 60:02} ET"
