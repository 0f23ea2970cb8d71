"""A hand of poker: the cards, laid over the betting in `chips`."""

from typing import Any, Self

from arena.cards import Card
from arena.games import Action, Counter, Pile, Round, Scene, pile, spell
from arena.games.core.base import shallow_copy
from arena.games.poker.chips.spots import Opening, Spot
from arena.games.poker.steps import Cards, Step, Turn
from arena.games.poker.types import FOLD, Observation, Options, RaiseTo, Shown, bet_unit
from arena.games.poker.variant import Dealing, Variant
from arena.text import listed

RAISE_ADVICE = "use obs.raise_to(amount), which keeps within the bounds and calls when no raise is open"
_CALL_ADVICE = "use obs.check_or_call() or obs.check_or_fold(), which are always legal"


class PokerRound(Cards):
    mucked: tuple[int, ...] = ()
    """Seats that give up at the showdown rather than show, in the order that they do so. Only people do."""
    _waiting: tuple[int, ...] | None = None  # in a variant's own step, the seats that have yet to take their turn

    def __init__(
        self, variant: Variant, options: Options, opening: Opening, number: int, deck: tuple[Card, ...]
    ) -> None:
        self.variant, self.opening, self.setup, self.order = variant, opening, opening.setup, opening.order
        seats, each = len(self.setup.stacks), variant.hole_cards
        Round.__init__(self, options, seats, number)
        self.hands = [()] * seats
        for seat in self.order:
            self.hands[seat] = deck[each * seat : each * seat + each]
        self.undealt = deck[each * seats :]
        if variant.has_own_steps:
            self.stock = self.undealt[variant.set_aside :]
        self.board = ()
        self.shown: list[int] = []
        self.choices: tuple[Action, ...] = ()  # in a variant's own step, what the seat to act may do
        self._step = 0  # the place in the variant's `card_steps`

        self.spot = spot = opening.spot
        self._public += spot.events
        self.tell_hands(self.hands, self.order)
        self.turn = spot.turn
        if spot.ends_street or variant.stops[0]:
            self._go_on(spot)

    def __deepcopy__(self, memo: object) -> Self:
        twin = shallow_copy(self)  # it shares the spots, as all hands do
        twin.hands, twin.shown = self.hands.copy(), self.shown.copy()
        return twin

    def observe(self) -> Observation:
        seat, spot = self.turn, self.spot
        assert seat is not None
        if self.choices:
            return self._observe_step(seat)
        observation = self.variant.observation_type
        obs: Observation = observation(
            self._told[seat] + self._public,  # as `seen` does, without a call on every turn
            self.options,
            seat,
            self.number,
            self.hands[seat],
            spot.legal,
            self.board,
            spot.street,
            spot.pot,
            spot.stacks,
            spot.bets,
            spot.folded,
            self.opening.button,
            spot.to_call,
            spot.least,
            spot.most,
        )
        return obs

    def _observe_step(self, seat: int) -> Observation:
        betting = self.spot.betting
        obs: Observation = self.variant.observation_type(
            **self.basics(),
            hand=self.hands[seat],
            legal=self.choices,
            board=self.board,
            street=sum(stop <= self._step for stop in self.variant.stops),
            pot=betting.pot,
            stacks=tuple(betting.stacks),
            bets=self._bets(),
            folded=tuple(betting.folded),
            button=self.setup.button,
            to_call=0,
            min_raise_to=None,
            max_raise_to=None,
        )
        return obs

    def _bets(self) -> tuple[int, ...]:
        """After the last betting, the bets have gone into the pot."""
        return (0,) * self.seats if self.spot.turn is None else self.spot.bets

    def objection(self, action: Action) -> str | None:
        if self.choices:
            return None if action in self.choices else "it is not one of the choices in this step"
        return self.spot.objection(action)

    def advice(self, action: Action) -> str:
        if self.choices:
            return "choose from obs.legal while obs.is_betting is False"
        return RAISE_ADVICE if type(action) is RaiseTo else _CALL_ADVICE

    def play(self, action: Action) -> None:
        if self.choices:
            self._play_step(action)
            return
        kind = type(action)
        key = action.amount if kind is RaiseTo else kind  # type: ignore[attr-defined]
        spot = self.spot.known.get(key)
        if spot is None:
            if why := self.spot.objection(action):
                raise self.refusal(action, why)
            spot = self.spot.follow(action, key)
        self.spot, self.turn = spot, spot.turn
        self._public += spot.events  # as `tell` does, without a call on every turn
        if spot.ends_street:
            self._go_on(spot)

    apply = play  # a spot that has been reached before needs no second judging

    def _play_step(self, action: Action) -> None:
        if why := self.objection(action):
            raise self.refusal(action, why)
        step = self.variant.card_steps[self._step]
        assert self.turn is not None
        step.play(Turn(self, self.turn), self.choices[self.choices.index(action)])
        self.choices = ()
        self._go_on(self.spot)

    def _go_on(self, spot: Spot) -> None:
        """Take the steps up to the next decision, or to the end of the hand."""
        variant = self.variant
        stop = len(variant.card_steps) if spot.turn is None and spot.betting.live > 1 else variant.stops[spot.street]
        while self._step < stop:
            step = variant.card_steps[self._step]
            if type(step) is Dealing:
                cards, told = self.undealt[step.places], step.told
                self.board += cards
                self._public += (told(step.street, cards),)
            elif self._asks(step):
                return
            self._step += 1
        self.turn = spot.turn
        if spot.turn is None:
            settlement = spot.settlement
            if settlement.returned:
                self.tell(settlement.returned)
            won, payoffs = settlement.award(self._show_down(settlement.live) if len(settlement.live) > 1 else [0])
            self._public += won
            self.end(payoffs)

    def _asks(self, step: Step) -> bool:
        """Give the seats their turns in a variant's own step, until one has a choice to make."""
        if self._waiting is None:
            self._waiting = tuple([seat for seat in self.order if not self.spot.betting.folded[seat]])
        while self._waiting:
            self.turn, self._waiting = self._waiting[0], self._waiting[1:]
            self.choices = tuple(step.legal(Turn(self, self.turn)))
            if self.choices:
                return True
            step.play(Turn(self, self.turn), None)
        self._waiting = None
        return False

    def _show_down(self, live: list[int]) -> list[Any]:
        """Each live seat's claim to the pots."""
        claims, strength = [], self.variant.strength
        for seat in live:
            if seat in self.mucked:  # below any hand shown, but above those who gave up earlier
                claims.append(self.mucked.index(seat) - len(self.mucked))
            else:
                claims.append(strength(hand := self.hands[seat], self.board))
                self.shown.append(seat)
                self._public += (Shown(seat, hand),)
        return claims

    @property
    def stacks(self) -> tuple[int, ...]:
        """What each seat has behind its bet; once the hand is over, with its winnings."""
        if self.turn is not None:
            return tuple(self.spot.betting.stacks)
        return tuple([start + payoff for start, payoff in zip(self.setup.stacks, self.payoffs, strict=True)])

    def default_action(self) -> Action:
        return self.choices[0] if self.choices else FOLD

    def legal_text(self) -> str:
        if self.choices:
            return super().legal_text()
        spot = self.spot
        choices = ["Fold()", f"Call() for {spot.to_call}" if spot.to_call else "Check()"]
        if spot.bounds:
            choices.append(" up to ".join(f"RaiseTo({amount})" for amount in dict.fromkeys(spot.bounds)))
        return listed(choices, "or")

    def scene(self, viewer: int | None) -> Scene:
        betting, playing = self.spot.betting, self.turn is not None
        piles: list[Pile] = [pile("board", None, self.board, face_up=True)]
        counters = table_counters(betting.pot, self.options, self.number) if playing else []
        for seat, stack in enumerate(self.stacks):
            visible = viewer in (None, seat) or seat in self.shown
            cards = tuple([card if visible or card in self.exposed else None for card in self.hands[seat]])
            piles.append(Pile("folded" if betting.folded[seat] else "hand", seat, cards))
            counters.append(Counter("stack", seat, stack))
            if playing:
                counters.append(Counter("bet", seat, self._bets()[seat]))
        all_in = [(seat, "all in") for seat in self.order if playing and not betting.stacks[seat]]
        out = [(seat, "out") for seat in range(self.seats) if seat not in self.order]
        return Scene(tuple(piles), tuple(counters), ((self.setup.button, "D"), *all_in, *out, *self._showing(viewer)))

    def _showing(self, viewer: int | None) -> list[tuple[int, str]]:
        """In a hand that the viewer sees whole, nothing else tells which cards the others can see."""
        seats = [seat for seat in self.order if viewer in (None, seat) and self.exposed and self.turn is not None]
        face_up = {seat: [card for card in self.hands[seat] if card in self.exposed] for seat in seats}
        return [(seat, f"shows {spell(cards)}") for seat, cards in face_up.items() if cards]


def table_counters(pot: int, options: Options, number: int) -> list[Counter]:
    """The pot, and the stakes if they change from hand to hand."""
    counters = [Counter("pot", None, pot)]
    if options.blinds_double_every:
        counters.append(
            Counter("big blind" if options.blinds[1] else "ante", None, bet_unit(options.for_round(number)))
        )
    return counters
