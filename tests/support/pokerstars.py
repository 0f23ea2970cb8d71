"""Random hands as PokerStars text, and a reader of that text that shares no code with the arena."""

import random
import re
from collections import Counter
from types import SimpleNamespace

from arena.games import find_game
from arena.games.poker.pokerstars import PokerStars

MATCH = "00000000001abc"
NAMES = ["ann", "bob", "cy", "di", "ed", "flo", "gus", "hal", "ivy"]

CARDS = r"\[(?:[2-9TJQKA][cdhs] ?)+\]"
HEADING = (
    r"PokerStars Hand #\d+: (?:Tournament #\d+, Freeroll )? (?:Hold'em|Omaha) (?:No |Pot )?Limit "
    r"(?:- Level [IVXL]+ )?\(\d+/\d+\) - \d{4}/\d\d/\d\d \d\d:\d\d:\d\d ET\n"
    r"Table '[^']+' \d-max (?:\(Play Money\) )?Seat #\d is the button"
)
MOVE = (
    r"(\S+): (posts the ante|posts small blind|posts big blind|folds|checks|calls|bets|raises)"
    r"(?: (\d+))?(?: to (\d+))?( and is all-in)?"
)
NO_CHIPS = (
    rf"\*\*\* (HOLE CARDS|SHOW DOWN) \*\*\*|Dealt to \S+ {CARDS}|\S+: shows {CARDS} \(.+\)"
    r"|\S+ finished the tournament in \d\w\w place|\S+ wins the tournament - congratulations!"
)


def written(*hands, names=NAMES, viewer=None, match=MATCH):
    lines = PokerStars(hands[0].variant).write(match, hands, names[: hands[0].seats], viewer)
    return "".join(f"{line}\n" for line in lines)


def hands_in(text):
    *hands, rest = text.split("\n\n\n\n")
    assert rest == ""
    return hands


def random_hands(seed, count, seats, game="holdem", **options):
    """A freezeout that ends is followed by another."""
    rng, rules, hand = random.Random(seed), find_game(game), None
    settings = rules.options_type(**options)

    def after(previous):
        return rules.start(settings, seats, lambda deck: tuple(rng.sample(deck, len(deck))), previous)

    for _ in range(count):
        hand = after(hand) or after(None)
        folds = rng.choice((1, 3, 12))
        while hand.turn is not None:
            obs = hand.observe()
            raises = [obs.raise_to(0), obs.raise_to(rng.randint(0, 2 * obs.pot)), obs.legal[-1]]
            hand.apply(rng.choices([obs.check_or_call(), obs.check_or_fold(), *raises], [12, folds, 2, 2, 1])[0])
        yield hand


def chip_count(text):
    """Each player's gain in one hand. Every line must have a known form, and every amount must agree with the rest."""
    play, summary = text.split("\n*** SUMMARY ***\n")
    heading = re.match(HEADING, play)
    table = SimpleNamespace(start={}, left={}, bets=Counter(), won=Counter(), pots=Counter(), folded=set(), board="")
    for line in play[heading.end() + 1 :].splitlines():
        if found := re.fullmatch(r"Seat \d: (\S+) \((\d+) in chips\)", line):
            assert found[1] not in table.start
            table.start[found[1]] = table.left[found[1]] = int(found[2])
        elif found := re.fullmatch(MOVE, line):
            move(table, *found.groups())
        elif found := re.fullmatch(rf"\*\*\* (?:FLOP|TURN|RIVER) \*\*\* (?:({CARDS}) )?({CARDS})", line):
            assert (found[1] or "[]") == f"[{table.board}]"
            table.bets, table.board = Counter(), f"{table.board} {found[2][1:-1]}".strip()
        elif found := re.fullmatch(r"Uncalled bet \((\d+)\) returned to (\S+)", line):
            paid = {name: start - table.left[name] for name, start in table.start.items()}
            assert int(found[1]) == paid.pop(found[2]) - max(paid.values()) > 0
            table.left[found[2]] += int(found[1])
        elif found := re.fullmatch(r"(\S+) collected (\d+) from (pot|main pot|side pot(?:-\d)?)", line):
            assert found[1] not in table.folded
            table.won[found[1]] += int(found[2])
            table.pots[found[3]] += int(found[2])
        else:
            assert re.fullmatch(NO_CHIPS, line), line
    check_summary(table, summary.splitlines())
    return {name: table.left[name] + table.won[name] - start for name, start in table.start.items()}


def move(table, name, verb, amount, total, all_in):
    assert table.left[name] and name not in table.folded
    paid, most, own = int(amount or 0), max(table.bets.values(), default=0), table.bets[name]
    if verb == "raises":
        assert int(total) == most + paid and (most or not table.board)
        paid = int(total) - own
    elif verb == "bets":
        assert table.board and not most
    elif verb == "calls":  # before the flop, it may be of a big blind that was not paid in full
        assert own + paid == most or (all_in if own + paid < most else not table.board)
    elif verb == "checks":
        assert own == most
    elif verb == "folds":
        table.folded.add(name)
    table.left[name] -= paid
    table.bets[name] += 0 if verb == "posts the ante" else paid
    assert table.left[name] >= 0 and bool(all_in) == (table.left[name] == 0)


def check_summary(table, lines):
    total, each = re.fullmatch(r"Total pot (\d+)(.*) \| Rake 0", lines.pop(0)).groups()
    assert int(total) == sum(table.start.values()) - sum(table.left.values()) == table.won.total()
    pots = {name.lower(): int(chips) for name, chips in re.findall(r" (\w+ pot(?:-\d)?) (\d+)\.", each)}
    assert (pots or {"pot": int(total)}) == dict(table.pots)
    if table.board:
        assert lines.pop(0) == f"Board [{table.board}]"
    for name, line in zip(table.start, lines, strict=True):
        fate = re.fullmatch(rf"Seat \d: {re.escape(name)}(?: \((?:button|small blind|big blind)\))* (.+)", line)[1]
        assert fate.startswith("folded") == (name in table.folded)
        assert sum(map(int, re.findall(r"(?:collected|won) \((\d+)\)", fate))) == table.won[name]
