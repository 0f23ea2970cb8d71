"""The Game class for Crazy Eights."""

from collections.abc import Sequence

from arena.cards import Card, Deck, Rank
from arena.games import Dealt, Event, Game, Options, RoundEnded, RoundStarted
from arena.games.core.parts import Parts, Situations
from arena.games.crazy_eights.rules import CrazyEightsRound
from arena.games.crazy_eights.types import Draw, Drew, Observation, Pass, Passed, Play, Played, TurnedUp, points
from arena.games.crazy_eights.words import CrazyEightsPresenter
from arena.games.crazy_eights.worlds import sample_world


def _rarities(obs: Observation) -> dict[str, bool]:
    return {"an empty stock": not obs.stock, "no card to play": not isinstance(obs.legal[0], Play)}


def _encoding() -> object:
    from arena.games.crazy_eights.encoding import ENCODING  # few bots need it

    return ENCODING


class CrazyEights(Game[Options, CrazyEightsRound]):
    name = "crazy_eights"
    title = "Crazy Eights"
    seats = range(2, 6)
    _parts = Parts(
        CrazyEightsPresenter(), situations=Situations(rarities=_rarities), sample_world=sample_world, encoding=_encoding
    )
    round_type = CrazyEightsRound
    observation_type = Observation
    action_types = (Play, Draw, Pass)
    event_types = (RoundStarted, Dealt, TurnedUp, Played, Drew, Passed, RoundEnded)

    def largest_swing(self, options: Options) -> int:
        return sum(map(points, Deck()))

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        match event:
            case TurnedUp(Card(Rank.EIGHT) as card):
                return f"{card.symbol} is turned up, and goes under the stock"
            case TurnedUp(card):
                return f"{card.symbol} starts the pile"
            case Played(seat, Card(Rank.EIGHT) as card, suit):
                return f"{names[seat]} plays {card.symbol} and names {suit}"
            case Played(seat, card):
                return f"{names[seat]} plays {card.symbol}"
            case Drew(seat, drawn):
                return f"{names[seat]} draws {drawn.symbol if drawn else 'a card'}"
            case Passed(seat):
                return f"{names[seat]} passes"
        return super().describe(event, earlier, names)


GAME = CrazyEights()
