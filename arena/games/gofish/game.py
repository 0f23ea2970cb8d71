"""The Game class for Go Fish."""

from collections.abc import Iterator, Sequence

from arena.cards import ALL_CARDS
from arena.games import Dealt, Event, Game, RoundEnded, RoundStarted, Shuffle, spell
from arena.games.core.parts import LuckMeter, Parts, Rate, Situations
from arena.games.gofish.rules import GoFishRound
from arena.games.gofish.types import Ask, Asked, Drew, Laid, Observation, Options
from arena.games.gofish.words import GoFishPresenter, read_ask
from arena.games.gofish.worlds import sample_world


def _rarities(obs: Observation) -> dict[str, bool]:
    return {
        "an empty stock": not obs.stock,
        "one card in hand": len(obs.hand) == 1,
        "a seat with no cards": 0 in obs.hand_sizes,
    }


def _measures(finished: GoFishRound) -> Iterator[Rate]:
    unit = finished.options.rules
    laid = f"The mean number of {unit} that a bot lays down in a round, with the luck of the cards left in."
    answered = "The share of a bot's asks that get a card from the seat that it asks. A lucky draw does not count."
    asks = [event for event in finished.seen(None) if isinstance(event, Asked)]
    for seat, won in enumerate(finished.payoffs):
        hits = [bool(ask.cards) for ask in asks if ask.seat == seat]
        yield Rate(f"{unit.capitalize()} won", laid, f"{unit} a round", seat, won, share=False)
        yield Rate("Asks that succeed", answered, "asks", seat, sum(hits), len(hits))


def _luck_meter(options: Options, seats: int, rounds: int) -> LuckMeter:
    from arena.games.gofish.luck import DrawLuck  # bots import this module too, and never need the weights

    return DrawLuck(seats, rounds)


def _encoding() -> object:
    from arena.games.gofish.encoding import ENCODING  # few bots need it

    return ENCODING


def _judge() -> object:
    from arena.games.gofish.review import GoFishJudge  # it needs numpy

    return GoFishJudge()


class GoFish(Game[Options, GoFishRound]):
    name = "gofish"
    title = "Go Fish"
    rules_version = 1
    seats = range(2, 7)
    options_type = Options
    observation_type = Observation
    action_types = (Ask,)
    event_types = (RoundStarted, Dealt, Asked, Drew, Laid, RoundEnded)
    _parts = Parts(
        GoFishPresenter(),
        situations=Situations([{"rules": "pairs"}], _rarities),
        measures=_measures,
        luck_meter=_luck_meter,
        sample_world=sample_world,
        encoding=_encoding,
        judge=_judge,
    )
    read_action = staticmethod(read_ask)

    def start(self, options: Options, seats: int, shuffle: Shuffle, previous: GoFishRound | None) -> GoFishRound:
        return GoFishRound(options, seats, previous.number + 1 if previous else 0, shuffle(ALL_CARDS))

    def describe(self, event: Event, earlier: Sequence[Event], names: Sequence[str]) -> str | None:
        match event:
            case Asked(seat, target, rank, cards):
                answer = f" and gets {spell(cards)}" if cards else ": go fish"
                return f"{names[seat]} asks {names[target]} for {rank.plural}{answer}"
            case Drew(seat, card):
                return f"{names[seat]} draws {card.symbol if card else 'a card'}"
            case Laid(seat, rank):
                return f"{names[seat]} lays down {rank.plural}"
        return super().describe(event, earlier, names)

    def heading(self, options: Options) -> str:
        return f"{self.title} ({options.rules})"

    def payoff_unit(self, options: Options) -> str:
        return options.rules

    def largest_swing(self, options: Options) -> int:
        return 13 if options.rules == "books" else 26


GAME = GoFish()
