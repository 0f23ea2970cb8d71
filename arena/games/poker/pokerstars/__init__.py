"""The text that PokerStars writes for a hand, which is what players' trackers import. It is written, and never read."""

from collections.abc import Iterable, Iterator, Sequence

from arena.games.core.catalog import built_in
from arena.games.core.notation import Notation
from arena.games.poker.pokerstars.export import hand_lines
from arena.games.poker.pokerstars.heading import GAMES, Table
from arena.games.poker.pokerstars.names import screen_names
from arena.games.poker.rules import PokerRound
from arena.games.poker.types import Options
from arena.games.poker.variant import Variant

_GAP = ("", "", "")  # parsers find the end of a hand by its blank lines


class PokerStars(Notation):
    name = "pokerstars"
    title = "PokerStars text"
    holds_many_matches = True

    def __init__(self, variant: Variant) -> None:
        self._game = variant.game

    def objection(self, options: Options) -> str | None:
        game = self._game
        if game.name in GAMES and type(game).__module__ == type(built_in(game.name)).__module__:
            return None
        return f"{self.title} is only for the built-in Hold'em and Omaha, since a tracker would assume their rules"

    def written_names(self, names: Sequence[str]) -> Sequence[str]:
        return screen_names(names)

    def write(
        self, match_id: str, rounds: Iterable[PokerRound], names: Sequence[str], viewer: int | None
    ) -> Iterator[str]:
        table, players = Table.of(match_id), screen_names(names)
        for hand in rounds:
            yield from table.heading(hand)
            yield from hand_lines(hand, players, viewer)
            yield from _GAP
