"""The betting of a hand as a tree of spots.

Who acts, what is legal and how the pots are cut all depend on the bets and never on the cards. So each spot is
computed once, by the rules in `betting` and `pots`, and then reused for every hand with the same betting.
"""

from functools import lru_cache
from typing import Any

from arena.games import Action, Event
from arena.games.poker.chips.betting import Betting
from arena.games.poker.chips.pots import cut_pots, split, uncalled
from arena.games.poker.chips.setup import Setup
from arena.games.poker.types import CALL, CHECK, FOLD, Call, Check, Fold, Posted, RaiseTo, Returned, Won

_SPOTS_KEPT = 2_000  # the cache size for each opening; further spots are computed each time

BeforeBoard = tuple[tuple[int, ...], tuple[bool, ...]]  # the stacks, and who had folded


class Opening:
    """The root of a tree: the forced bets."""

    def __init__(self, setup: Setup) -> None:
        self.setup, self.button = setup, setup.button
        seats = len(setup.stacks)
        self.after = [tuple([(seat + step) % seats for step in range(1, seats + 1)]) for seat in range(seats)]
        """For each seat: all seats in order of play, starting with the next one and ending with itself."""
        self.order = setup.order()
        self.room = _SPOTS_KEPT
        self._next: Opening | None = None

        betting = Betting(setup.stacks, setup.betting, setup.bet_sizes, setup.streets.caps)
        self.antes = [betting.pay(seat, ante) for seat, ante in enumerate(setup.antes)]
        small, big = setup.blind_seats()
        posts = [(seat, self.antes[seat]) for seat in self.order]
        if setup.dead_small_blind is None:
            posts.append((small, betting.post_blind(small, setup.blinds[0])))
        else:
            betting.unpaid_blinds = setup.blinds[0]
        posts.append((big, betting.post_blind(big, setup.blinds[1])))
        posted = tuple([Posted(seat, chips) for seat, chips in posts if chips])
        self.spot = Spot(self, betting, posted, 0, (), big if setup.blinds[1] else setup.button)

    def __reduce__(self) -> tuple[type["Opening"], tuple[Setup]]:
        """Pickle it without its tree."""
        return Opening, (self.setup,)

    def next_hand(self) -> "Opening":
        """The next hand's opening: the same stacks, with the button moved on."""
        if self._next is None:
            self._next = opening(self.setup._replace(button=self.order[0]))
        return self._next


@lru_cache(maxsize=32)
def opening(setup: Setup) -> Opening:
    return Opening(setup)


class Spot:
    """The chips after some action. Once made, it never changes."""

    def __init__(
        self,
        root: Opening,
        betting: Betting,
        events: tuple[Event, ...],
        street: int,
        before_boards: tuple[BeforeBoard, ...],
        last_to_act: int,
    ) -> None:
        self.root, self.betting, self.events = root, betting, events
        self.turn = betting.next_to_act(root.after[last_to_act]) if betting.live > 1 else None
        self.ends_street = self.turn is None  # whether the cards have their turn before the next bet
        numbers = root.setup.streets.numbers
        while self.turn is None and betting.live > 1 and street + 1 < len(numbers):
            before_boards += ((tuple(betting.stacks), tuple(betting.folded)),)
            street += 1
            betting.open_street(street)
            self.turn = betting.next_to_act(root.order)
        self.street, self.before_boards = numbers[street], before_boards
        self.known: dict[object, Spot] = {}  # the next spots, by raise amount or by action type
        if self.turn is not None:
            self._describe(self.turn)
        else:
            self.settlement = Settlement(root, betting)

    def __getstate__(self) -> dict[str, object]:
        """Pickle it without the spots that follow."""
        return vars(self) | {"known": {}}

    def _describe(self, seat: int) -> None:
        betting = self.betting
        self.to_call = min(betting.current - betting.bets[seat], betting.stacks[seat])
        self.bounds = betting.raise_bounds(seat)
        self.legal: tuple[Fold | Check | Call | RaiseTo, ...] = (FOLD, CALL) if self.to_call else (CHECK,)
        if self.bounds:
            self.legal += tuple(map(RaiseTo, dict.fromkeys(self.bounds)))
        self.least = self.bounds[0] if self.bounds else None
        self.most = self.bounds[1] if self.bounds else None
        self.pot, self.stacks = betting.pot, tuple(betting.stacks)
        self.bets, self.folded = tuple(betting.bets), tuple(betting.folded)

    def objection(self, action: Action) -> str | None:
        """Why the seat to act may not do this."""
        match action:
            case Check():
                return "there is a bet to call" if self.to_call else None
            case Call():
                return None if self.to_call else "there is nothing to call"
            case RaiseTo(amount):
                if self.bounds is None:
                    return "no raise is open"
                if amount < self.bounds[0]:
                    return "it is too small"
                if amount <= self.bounds[1]:
                    return None
                seat, betting = self.turn or 0, self.betting
                by_the_pot = betting.pot_limit and self.bounds[1] < betting.bets[seat] + betting.stacks[seat]
                return "it is above the pot limit" if by_the_pot else "it is too large"
        return None if isinstance(action, Fold) else "it is not a fold, check, call or raise"

    def follow(self, action: Action, key: object) -> "Spot":
        """The spot after a legal action."""
        seat, betting, paid = self.turn, self.betting.copy(), 0
        assert seat is not None
        assert isinstance(action, Fold | Check | Call | RaiseTo)
        if isinstance(action, RaiseTo):
            paid = betting.raise_to(seat, action.amount)
        elif isinstance(action, Fold):
            betting.fold(seat)
        else:
            paid = betting.call(seat)
        betting.acted[seat] = True
        acted = self.root.setup.streets.acted(seat, self.street, action, paid)
        spot = Spot(self.root, betting, (acted,), self.street, self.before_boards, seat)
        if self.root.room:
            self.root.room -= 1
            self.known[key] = spot
        return spot


class Settlement:
    """The pots once the betting is over."""

    def __init__(self, root: Opening, betting: Betting) -> None:
        setup = root.setup
        self._payoffs = [left - start for start, left in zip(setup.stacks, betting.stacks, strict=True)]
        dead = root.antes if setup.dead_antes else [0] * len(root.antes)
        stakes = [-payoff - ante for payoff, ante in zip(self._payoffs, dead, strict=True)]
        seat, extra = uncalled(stakes)
        stakes[seat] -= extra
        self._payoffs[seat] += extra
        self.returned = Returned(seat, extra) if extra else None
        self.live = [seat for seat in root.order if not betting.folded[seat]]
        self.pots = cut_pots(stakes, self.live, sum(dead))
        self._awards: dict[tuple[int, ...], tuple[tuple[Event, ...], tuple[int, ...]]] = {}

    def award(self, claims: list[Any]) -> tuple[tuple[Event, ...], tuple[int, ...]]:
        """The closing events and the payoffs, given each live seat's claim. The greatest claim wins a pot."""
        order = tuple(map(sorted(claims).index, claims))
        if known := self._awards.get(order):
            return known
        claim = dict(zip(self.live, claims, strict=True))
        events: list[Event] = []
        payoffs = self._payoffs.copy()
        for pot in self.pots:
            best = max([claim[seat] for seat in pot.seats])
            for seat, chips in split(pot.chips, [seat for seat in pot.seats if claim[seat] == best]):
                payoffs[seat] += chips
                events += [Won(seat, chips)] if chips else []
        if len(self._awards) > 100:  # nine hands can be ranked in millions of ways
            self._awards.clear()
        self._awards[order] = tuple(events), tuple(payoffs)
        return self._awards[order]
