"""What the rules need to know about one poker game, worked out once from what its class states."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from msgspec import Struct

from arena.cards import Card
from arena.errors import GameError
from arena.games import spell
from arena.games.core.notation import Notation
from arena.games.poker.chips.setup import Streets
from arena.games.poker.hands.evaluator import Evaluation, best_of, strength
from arena.games.poker.steps import Bets, Board, Step
from arena.games.poker.types import Acted, BoardDealt

Cards = tuple[Card, ...]


class Tuning(NamedTuple):
    """What only the built-in games state."""

    street: Callable[[int], int] = int
    acted: type[Acted] = Acted
    board_dealt: type[BoardDealt] = BoardDealt
    strength: Callable[[Cards, Cards], int] | None = None  # a quicker way to the order that `evaluate` gives
    bulk: Callable[[Any, Any], Any] | None = None  # the same for arrays of hands and boards: see `hands.bulk`
    notations: Callable[["Variant"], Sequence[Notation]] = lambda variant: ()
    encoding: Callable[[], Any] = lambda: None
    grader: Callable[["Variant"], Any] | None = None  # for a review: see `review.grades`
    deal_text: str = ""  # this and the next are paragraphs of the rules for newcomers
    showdown_text: str = ""


class Dealing(Struct, frozen=True):
    """A `Board` step, with its place in the game."""

    name: str
    street: int  # the betting that follows it
    places: slice  # among the cards that are left after the hole cards
    told: type[BoardDealt]


def _quick_strength(hand: Cards, board: Cards) -> int:
    cards = hand + board
    return strength(cards) if 5 <= len(cards) <= 7 else best_of(cards).strength


class Variant:
    def __init__(self, game: Any, tuning: Tuning, plain_ranking: bool) -> None:
        """`plain_ranking` is whether the best five of all the cards win."""
        self.game, self.tuning, self.plain_ranking = game, tuning, plain_ranking
        self.deck: Cards = tuple(game.deck) if isinstance(game.deck, Iterable) else ()
        self.hole_cards: int = game.hole_cards
        self.strength: Callable[[Cards, Cards], Any] = tuning.strength or (
            _quick_strength if plain_ranking else game.evaluate
        )
        self.observation_type = game.observation_type
        _check_steps(game.steps)

        self.steps: list[Bets | Dealing | Step] = []
        self.stops: list[int] = []  # by street, how many of `card_steps` come before its betting
        self.set_aside = 0  # how many cards the board takes from the deck, burnt ones included
        for step in game.steps:
            if isinstance(step, Board):
                start = self.set_aside + step.burn
                self.set_aside = start + step.cards
                self.steps.append(
                    Dealing(step.name, tuning.street(len(self.stops)), slice(start, self.set_aside), tuning.board_dealt)
                )
                continue
            if isinstance(step, Bets):
                self.stops.append(len(self.steps) - len(self.stops))
            self.steps.append(step)
        self.card_steps: list[Any] = [step for step in self.steps if not isinstance(step, Bets)]
        self.dealings = [step for step in self.steps if isinstance(step, Dealing)]
        self.board_places = [place for step in self.dealings for place in range(self.set_aside)[step.places]]
        self.has_own_steps = any(isinstance(step, Step) for step in self.steps)
        bets = [step for step in self.steps if isinstance(step, Bets)]
        numbers = tuple(map(tuning.street, range(len(bets))))
        self.streets = Streets(numbers, tuple(one.size for one in bets), tuple(one.cap for one in bets), tuning.acted)
        self.lucky_streets = tuple(self._lucky_streets())
        self._check_cards(game.seats)

    def __reduce__(self) -> tuple[object, ...]:
        return getattr, (self.game, "variant")

    def hand_name(self, hand: Cards, board: Cards) -> str:
        """Such as `pair (A♠ A♦ K♥ 7♣ 2♦)`; empty if the game has no names for its hands."""
        return str(self.game.hand_name(hand, board))

    def _lucky_streets(self) -> list[int]:
        """The streets whose luck can be measured: they begin with cards for the board, and no hand changes later."""
        last_own = max([place for place, step in enumerate(self.steps) if isinstance(step, Step)], default=-1)
        first_dealt: dict[int, int] = {}
        for place, step in enumerate(self.steps):
            if isinstance(step, Dealing):
                first_dealt.setdefault(step.street, place)
        return [
            int(street) for street, place in first_dealt.items() if place > last_own and 0 < street < len(self.stops)
        ]

    def board_size(self, street: int) -> int:
        """How many cards the deck has given to the board by this street's betting."""
        return sum(step.places.stop - step.places.start for step in self.dealings if step.street <= street)

    def _check_cards(self, seats: object) -> None:
        deck, hole_cards = self.deck, self.hole_cards
        if not deck or not all(isinstance(card, Card) for card in deck) or len(set(deck)) < len(deck):
            raise GameError("needs a `deck` of different cards from the standard 52, such as Card.parse('As')")
        if not (type(hole_cards) is int and hole_cards >= 1):
            raise GameError("needs `hole_cards`: how many cards each seat is dealt, at least 1")
        if isinstance(seats, range) and seats and hole_cards * seats[-1] + self.set_aside > len(deck):
            room = (len(deck) - self.set_aside) // hole_cards
            way_out = f"write seats = range(2, {room + 1}), or deal fewer cards" if room > 1 else "deal fewer cards"
            raise GameError(
                f"deals {hole_cards * seats[-1] + self.set_aside} cards, but its deck has {len(deck)}: {hole_cards} "
                f"to each of {seats[-1]} seats, and {self.set_aside} for the board; {way_out}"
            )
        if self.plain_ranking and not self.has_own_steps and hole_cards + len(self.board_places) < 5:
            raise GameError("gives a seat fewer than five cards, so it needs `def evaluate(self, hand, board):`")


def name_of(value: object) -> str:
    return f"{value.category} ({spell(value.cards)})" if isinstance(value, Evaluation) else ""


def _check_steps(steps: object) -> None:
    if not isinstance(steps, Sequence) or not any(isinstance(step, Bets) for step in steps):
        raise GameError('needs `steps` with at least one Bets(), such as (Bets(), Board("flop", 3), Bets())')
    for step in steps:
        if isinstance(step, type):
            raise GameError(f"has a class among its `steps`; write {step.__name__}(), with the brackets")
        if not isinstance(step, Bets | Board | Step):
            raise GameError(f"has {step!r} among its `steps`; each must be a Bets, a Board or a Step")
        if isinstance(step, Bets) and not (_is_count(step.size, 1) and _is_count(step.cap, 1)):
            raise GameError(f"has {step!r} among its `steps`; `size` and `cap` are whole numbers from 1")
        if isinstance(step, Board) and not (
            isinstance(step.name, str) and _is_count(step.cards, 1) and _is_count(step.burn, 0)
        ):
            raise GameError(f'has {step!r} among its `steps`; give a name and at least 1 card, as in Board("flop", 3)')


def _is_count(value: object, least: int) -> bool:
    return type(value) is int and value >= least
