"""A hand of Hold'em, from the antes to the last pot."""

from functools import cache

from arena.cards import Card
from arena.games.base import Round
from arena.games.holdem.betting import Betting
from arena.games.holdem.evaluator import strength
from arena.games.holdem.pots import cut_pots, split, uncalled
from arena.games.holdem.types import (
    CALL,
    CHECK,
    FOLD,
    Acted,
    BoardDealt,
    Call,
    Check,
    Fold,
    Observation,
    Options,
    Posted,
    RaiseTo,
    Returned,
    Shown,
    Street,
    Won,
)
from arena.games.scene import Counter, Pile, Scene, pile
from arena.games.values import Action, Dealt, Value
from arena.text import listed

BOARD_PLACES = (slice(0, 0), slice(1, 4), slice(5, 6), slice(7, 8))
"""Where each street's cards lie among those left after the hole cards. The gaps are the burnt cards."""

_STREETS = tuple(Street)


class Setup(Value, frozen=True):
    """How a hand begins. A recorded hand may have stakes that no `Options` could express."""

    stacks: tuple[int, ...]
    """A seat with no chips is not dealt in."""
    button: int
    antes: tuple[int, ...]
    blinds: tuple[int, int]
    bet_sizes: tuple[int, int]
    """The smallest bet before the turn, and from the turn on."""
    dead_antes: bool = False
    """Whether antes go to the main pot whole, without counting towards their seats' stakes."""
    mucked: tuple[int, ...] = ()
    """Seats that give up at the showdown rather than show, in the order that they do so."""


class HoldemRound(Round):
    def __init__(self, options: Options, setup: Setup, number: int, deck: tuple[Card, ...]) -> None:
        seats = len(setup.stacks)
        super().__init__(seats, number)
        self.options = options
        self.setup = setup
        self.betting = betting = Betting(setup.stacks, options.betting == "limit", setup.bet_sizes)
        self.after = _seats_after(seats)
        self.order = tuple([seat for seat in self.after[setup.button] if setup.stacks[seat]])
        """The seats dealt in, starting left of the button."""
        self.hands = [deck[2 * seat : 2 * seat + 2] if setup.stacks[seat] else () for seat in range(seats)]
        self.deck, self.undealt = deck, deck[2 * seats :]
        self.street = Street.PREFLOP
        self.board: tuple[Card, ...] = ()
        self.before_boards: list[tuple[tuple[int, ...], tuple[bool, ...]]] = []
        """The stacks, and who had folded, just before the flop, the turn and the river."""
        self.shown: list[int] = []
        self.antes = [0] * seats

        for seat in self.order:
            if setup.antes[seat]:
                self.antes[seat] = betting.pay(seat, setup.antes[seat])
                self.tell_all(Posted(seat, self.antes[seat]))
        small, big = self.order[:2] if len(self.order) > 2 else self.order[::-1]
        for seat, blind in ((small, setup.blinds[0]), (big, setup.blinds[1])):
            if paid := betting.post_blind(seat, blind):
                self.tell_all(Posted(seat, paid))
        for seat in self.order:
            self.tell_one(seat, Dealt(seat, self.hands[seat]))
        self.turn = betting.next_to_act(self.after[big])
        if self.turn is None:
            self._deal_on()

    def observe(self) -> Observation:
        seat, betting = self.turn, self.betting
        assert seat is not None
        to_call = betting.current - betting.bets[seat]
        if to_call > betting.stacks[seat]:
            to_call = betting.stacks[seat]
        legal: tuple[Fold | Check | Call | RaiseTo, ...] = (FOLD, CALL) if to_call else (CHECK,)
        least = most = None
        if bounds := betting.raise_bounds(seat):
            least, most = bounds
            legal += (RaiseTo(least), RaiseTo(most)) if least < most else (RaiseTo(least),)
        return Observation(
            tuple(self.seen[seat]),
            self.options,
            seat,
            self.number,
            self.hands[seat],
            legal,
            self.board,
            self.street,
            betting.pot,
            tuple(betting.stacks),
            tuple(betting.bets),
            tuple(betting.folded),
            self.setup.button,
            to_call,
            least,
            most,
        )

    def apply(self, action: Action) -> None:
        seat, betting = self.turn, self.betting
        assert seat is not None
        paid = 0
        if type(action) is Check:
            if betting.bets[seat] < betting.current:
                raise self.refusal(action, "there is a bet to call")
        elif type(action) is Call:
            if betting.bets[seat] == betting.current:
                raise self.refusal(action, "there is nothing to call")
            paid = betting.call(seat)
        elif type(action) is RaiseTo:
            bounds = betting.raise_bounds(seat)
            if bounds is None:
                raise self.refusal(action, "no raise is open")
            if not bounds[0] <= action.amount <= bounds[1]:
                raise self.refusal(action, f"it is too {'small' if action.amount < bounds[0] else 'large'}")
            paid = betting.raise_to(seat, action.amount)
        elif type(action) is Fold:
            betting.fold(seat)
        else:
            raise self.refusal(action, "it is not a Hold'em action")
        betting.acted[seat] = True
        self.tell_all(Acted(seat, self.street, action, paid))

        if betting.live == 1:
            self._settle()
        else:
            self.turn = betting.next_to_act(self.after[seat])
            if self.turn is None:
                self._deal_on()

    def _deal_on(self) -> None:
        """Deal streets until a seat must act or the showdown comes."""
        for street in _STREETS[self.street + 1 :]:
            self.before_boards.append((tuple(self.betting.stacks), tuple(self.betting.folded)))
            self.street = street
            cards = self.undealt[BOARD_PLACES[street]]
            self.board += cards
            self.tell_all(BoardDealt(street, cards))
            self.betting.open_street(street)
            self.turn = self.betting.next_to_act(self.order)
            if self.turn is not None:
                return
        self._settle()

    def _settle(self) -> None:
        setup, stacks = self.setup, self.betting.stacks
        stakes = [start - left for start, left in zip(setup.stacks, stacks, strict=True)]
        dead = 0
        if setup.dead_antes:
            dead = sum(self.antes)
            stakes = [stake - ante for stake, ante in zip(stakes, self.antes, strict=True)]
        seat, extra = uncalled(stakes)
        if extra:
            stakes[seat] -= extra
            stacks[seat] += extra
            self.tell_all(Returned(seat, extra))

        live = [seat for seat in self.order if not self.betting.folded[seat]]
        claims = self._show_down(live) if len(live) > 1 else {live[0]: 0}
        for pot in cut_pots(stakes, live, dead):
            best = max([claims[seat] for seat in pot.seats])
            for seat, chips in split(pot.chips, [seat for seat in pot.seats if claims[seat] == best]):
                if chips:
                    stacks[seat] += chips
                    self.tell_all(Won(seat, chips))
        self.end([left - start for start, left in zip(setup.stacks, stacks, strict=True)])

    def _show_down(self, live: list[int]) -> dict[int, int]:
        """Each live seat's claim to the pots. The greatest wins."""
        claims, mucked = {}, self.setup.mucked
        for seat in live:
            if seat in mucked:  # below any hand shown, but above those who gave up earlier
                claims[seat] = mucked.index(seat) - len(mucked)
            else:
                claims[seat] = strength(self.hands[seat] + self.board)
                self.shown.append(seat)
                self.tell_all(Shown(seat, self.hands[seat]))
        return claims

    def default_action(self) -> Action:
        return FOLD

    def legal_text(self) -> str:
        obs = self.observe()
        choices = ["Fold()", f"Call() for {obs.to_call}" if obs.to_call else "Check()"]
        if obs.min_raise_to is not None:
            upper = f" up to RaiseTo({obs.max_raise_to})" if obs.max_raise_to != obs.min_raise_to else ""
            choices.append(f"RaiseTo({obs.min_raise_to}){upper}")
        return listed(choices, "or")

    def scene(self, viewer: int | None) -> Scene:
        betting, playing = self.betting, self.turn is not None
        piles: list[Pile] = [pile("board", None, self.board, face_up=True)]
        counters = [Counter("pot", None, betting.pot)] if playing else []
        for seat in range(self.seats):
            visible = viewer in (None, seat) or seat in self.shown
            piles.append(pile("folded" if betting.folded[seat] else "hand", seat, self.hands[seat], face_up=visible))
            counters.append(Counter("stack", seat, betting.stacks[seat]))
            if playing:
                counters.append(Counter("bet", seat, betting.bets[seat]))
        return Scene(tuple(piles), tuple(counters))


@cache
def _seats_after(seats: int) -> tuple[tuple[int, ...], ...]:
    """For each seat, all the seats in order of play from the next one round to itself."""
    return tuple(tuple((seat + step) % seats for step in range(1, seats + 1)) for seat in range(seats))
