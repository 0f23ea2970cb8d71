"""Writing a finished hand, from its list of seats to its summary."""

from collections.abc import Sequence

from arena.cards import Card
from arena.games.core.base import parts_of
from arena.games.poker.pokerstars.hand_names import hand_name
from arena.games.poker.rules import PokerRound
from arena.games.poker.scoring import pot_shares
from arena.games.poker.types import Acted, BoardDealt, Call, Fold, RaiseTo
from arena.text import ordinal

_STREETS = ("", "FLOP", "TURN", "RIVER")
_FOLDED = ("folded before Flop", "folded on the Flop", "folded on the Turn", "folded on the River")


def hand_lines(hand: PokerRound, names: Sequence[str], viewer: int | None) -> list[str]:
    """With the hole cards that `viewer` saw, or with all."""
    text = _Text(hand, names)
    text.forced_bets()
    text.deal(viewer)
    text.betting()
    text.showdown()
    text.exits()
    text.summary()
    return text.lines


class _Text:
    """Each method adds one part of the hand."""

    def __init__(self, hand: PokerRound, names: Sequence[str]) -> None:
        self.hand, self.names, self.events = hand, names, hand.seen(None)
        self.seats, self.stacks = sorted(hand.order), list(hand.setup.stacks)
        self.lines = [f"Seat {seat + 1}: {names[seat]} ({self.stacks[seat]} in chips)" for seat in self.seats]
        self.roles = {hand.setup.button: " (button)"}
        self.fates: dict[int, str] = {}  # what the summary says of each seat
        self.bets = [0] * hand.seats  # on this street
        self.have_bet: set[int] = set()

    def forced_bets(self) -> None:
        setup = self.hand.setup
        for seat in self.seats:
            if ante := self.hand.opening.antes[seat]:
                self._pay(seat, ante, f"posts the ante {ante}")
        for seat, blind, size in zip(setup.blind_seats(), setup.blinds, ("small", "big"), strict=True):
            if paid := min(blind, self.stacks[seat]):
                self._bet(seat, paid, f"posts {size} blind {paid}")
                self.roles[seat] = f"{self.roles.get(seat, '')} ({size} blind)"

    def deal(self, viewer: int | None) -> None:
        self.lines.append("*** HOLE CARDS ***")
        seen = [seat for seat in self.seats if viewer in (None, seat)]
        self.lines += [f"Dealt to {self.names[seat]} {_cards(self.hand.hands[seat])}" for seat in seen]

    def betting(self) -> None:
        end_of_betting = len(self.lines)
        board: tuple[Card, ...] = ()
        for event in self.events:
            if isinstance(event, Acted):
                self._act(event)
                end_of_betting = len(self.lines)
            elif isinstance(event, BoardDealt):
                before = f"{_cards(board)} " if board else ""
                self.lines.append(f"*** {_STREETS[event.street]} *** {before}{_cards(event.cards)}")
                self.bets, board = [0] * self.hand.seats, board + event.cards
        if back := self.hand.spot.settlement.returned:  # after an all-in, before the rest of the board
            self.lines.insert(end_of_betting, f"Uncalled bet ({back.amount}) returned to {self.names[back.seat]}")

    def showdown(self) -> None:
        hand, names = self.hand, self.names
        if not hand.shown:
            (winner,), (pot,) = hand.spot.settlement.live, hand.spot.settlement.pots
            self.lines.append(f"{names[winner]} collected {pot.chips} from pot")
            self.fates[winner] = f"collected ({pot.chips})"
            return
        holds = {seat: hand_name(hand.variant.strength(hand.hands[seat], hand.board)) for seat in hand.shown}
        self.lines.append("*** SHOW DOWN ***")
        self.lines += [f"{names[seat]}: shows {_cards(hand.hands[seat])} ({holds[seat]})" for seat in hand.shown]
        won = dict.fromkeys(hand.shown, 0)
        pots = list(pot_shares(hand))
        for pot_name, (_, shares) in reversed(list(zip(_pot_names(len(pots)), pots, strict=True))):
            for share in shares:
                self.lines.append(f"{names[share.seat]} collected {share.amount} from {pot_name}")
                won[share.seat] += share.amount
        for seat, chips in won.items():
            result = f"won ({chips})" if chips else "lost"
            self.fates[seat] = f"showed {_cards(hand.hands[seat])} and {result} with {holds[seat]}"

    def exits(self) -> None:
        places = parts_of(self.hand.variant.game).scoring.exits(self.hand)
        for seat in sorted(places, key=places.__getitem__, reverse=True):
            self.lines.append(f"{self.names[seat]} finished the tournament in {ordinal(places[seat])} place")
        if len(places) == len(self.seats) - 1:
            (winner,) = {*self.seats} - {*places}
            self.lines.append(f"{self.names[winner]} wins the tournament - congratulations!")

    def summary(self) -> None:
        sizes = [pot.chips for pot in self.hand.spot.settlement.pots]
        each = [f" {name.capitalize()} {chips}." for name, chips in zip(_pot_names(len(sizes)), sizes, strict=True)]
        self.lines += ["*** SUMMARY ***", f"Total pot {sum(sizes)}{''.join(each) if sizes[1:] else ''} | Rake 0"]
        if self.hand.board:
            self.lines.append(f"Board {_cards(self.hand.board)}")
        for seat in self.seats:
            self.lines.append(f"Seat {seat + 1}: {self.names[seat]}{self.roles.get(seat, '')} {self.fates[seat]}")

    def _act(self, turn: Acted) -> None:
        seat, action = turn.seat, turn.action
        if isinstance(action, RaiseTo):
            most = max(self.bets)  # PokerStars counts a raise from a short big blind, and not from the full one
            opens = turn.street and not most
            words = f"bets {action.amount}" if opens else f"raises {action.amount - most} to {action.amount}"
        elif isinstance(action, Fold):
            words = "folds"
            self.fates[seat] = _FOLDED[turn.street] + ("" if seat in self.have_bet else " (didn't bet)")
        else:
            words = f"calls {turn.paid}" if isinstance(action, Call) else "checks"
        self._bet(seat, turn.paid, words)

    def _bet(self, seat: int, chips: int, words: str) -> None:
        if chips:
            self.bets[seat] += chips
            self.have_bet.add(seat)
        self._pay(seat, chips, words)

    def _pay(self, seat: int, chips: int, words: str) -> None:
        self.stacks[seat] -= chips
        self.lines.append(f"{self.names[seat]}: {words}{'' if self.stacks[seat] else ' and is all-in'}")


def _pot_names(count: int) -> list[str]:
    if count == 1:
        return ["pot"]
    return ["main pot", *(["side pot"] if count == 2 else [f"side pot-{number}" for number in range(1, count)])]


def _cards(cards: Sequence[Card]) -> str:
    return f"[{' '.join(map(str, cards))}]"
