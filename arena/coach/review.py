"""Reviewing a bot: replaying its sets, deal by deal, before the judges."""

from array import array
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np

from arena.coach.differences import Differences, Faults, Played
from arena.coach.document import Habit, Review, StartingHand, Winnings
from arena.coach.findings import Account, findings_in
from arena.coach.ledger import SLICES, Ledger, Places, mean_and_error
from arena.coach.material import Met, easy_opponents
from arena.games import Round
from arena.games.core.base import parts_of
from arena.games.core.judging import NEITHER, NO_TURN, OTHER, OWN, Floats, Judge, Marks, Watched
from arena.ratings.student import t_quantile
from arena.referee.log import Log, terms_of
from arena.referee.outcome import counted_payoffs, lost_rounds
from arena.referee.replay import replay
from arena.terms import Terms
from arena.text import figures, ordinal

_AT_ONCE = 2_000  # rounds
_LEAST = 0.5  # the smallest cost that is worth a finding, in a unit such as bb/100


def review(
    name: str,
    sets: Sequence[Met],
    read_log: Callable[[str], Log],
    advance: Callable[[int], object] = id,
    labels: Mapping[str, str] = {},
) -> Review:
    """There must be a set. `advance` is told of each. With `labels`, the opponents are called by those."""
    easy, deals, done = easy_opponents(sets), Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for one in sets:
        deals[one.opponents] += one.deals
    tables, reader = {table: number for number, table in enumerate(deals)}, None
    for one in sets:
        logs, table = [read_log(match) for match in one.ids], one.opponents
        reader = reader or _Reader(name, terms_of(logs[0]), [*dict.fromkeys(other for own in deals for other in own)])
        places = range(done[table], done[table] + one.deals)
        # Where each table has few deals, they must not all go to the same slices.
        slices = ((place * SLICES // deals[table] + tables[table]) % SLICES for place in places)
        reader.read(logs, slices, for_findings=table[0] not in easy)
        done[table] += one.deals
        advance(1)
    assert reader
    return reader.document(easy, labels, len(tables))


class _Match:
    def __init__(self, log: Log, name: str, number: int, opponents: Mapping[str, int]) -> None:
        self.log, self.number = log, number
        self.own_seats = [seat for seat, bot in enumerate(log.bots) if bot == name]
        self.opponents = [opponents.get(bot, -1) for bot in log.bots]
        self.lost = lost_rounds(log) if log.faults or log.forfeits else []
        self.payoffs = counted_payoffs(log) if self.lost or log.teams else None


class _Reader:
    def __init__(self, name: str, terms: Terms, opponents: list[str]) -> None:
        self._name, self._terms, self._opponents = name, terms, {other: at for at, other in enumerate(opponents)}
        self._judge: Judge = parts_of(terms.game).judge() or Judge()
        self._carries_over = terms.rated_unit == "match"  # then the matches of a set soon have little in common
        self._faults, self._differences = Faults(), Differences()
        self._compares = not (self._judge.gives_costs or self._carries_over)
        self._costs, self._fault_costs, self._gaps = Ledger(), Ledger(), Ledger()
        self._habits, self._chart, self._all = Ledger(1), Ledger(1), Ledger()
        self._names = {"opponent": opponents, "position": [f"acts {ordinal(at + 1)}" for at in range(terms.seats)]}
        self._names |= {table: list(rows) for table, rows in self._judge.tables.items()}
        self._tables = {table: Ledger() for table in self._names}
        self._ids: list[str] = []
        self._faulted = Ledger(1)
        self._theirs = np.zeros(2)  # the sum of the opponents' payoffs, and their number
        self._actors: list[int] = []  # in the round that is being replayed
        self._forget()

    def _forget(self) -> None:
        self._rounds = array("q")  # flat rows of: slice, match, number, first seat to act, and whether for findings
        self._payoffs = array("d")
        self._seated: dict[int, list[int]] = {}  # by match: each seat's opponent, or -1 for the bot
        self._offences: list[tuple[int, int]] = []  # rounds and seats
        self._exits: list[tuple[int, int]] = []  # the same, for seats that have gone out
        self._count = 0

    def _watch(self, state: Round) -> None:
        if self._judge.every_turn or state.turn is None:
            self._judge.watch(state)
        if state.turn is not None:
            self._actors.append(state.turn)

    def read(self, logs: Sequence[Log], slices: Iterator[int], for_findings: bool) -> None:
        matches = [_Match(log, self._name, len(self._ids) + at, self._opponents) for at, log in enumerate(logs)]
        self._ids += [log.id for log in logs]
        watch = self._judge.watch if self._judge.every_turn and not self._compares else self._watch
        has_faults, exits = any(match.lost for match in matches), parts_of(self._terms.game).scoring.exits
        replays, out = [replay(log, watch) for log in logs], [list[int]() for _ in logs]
        for number, at in enumerate(slices):
            deal = []
            for match, rounds, gone in zip(matches, replays, out, strict=True):
                self._actors = actors = list[int]()
                if (state := next(rounds, None)) is None:
                    continue
                payoffs = [own[number] for own in match.payoffs] if match.payoffs else state.payoffs
                self._rounds.extend((at, match.number, number, actors[0] if actors else 0, for_findings))
                self._payoffs.extend(payoffs)
                self._seated[match.number] = match.opponents
                if has_faults or self._compares:
                    offenders = [seat for seat, lost in enumerate(match.lost) if number in lost and seat not in gone]
                    self._offences += [(self._count, seat) for seat in offenders]
                    actions = match.log.rounds[number].actions
                    deal.append(Played(self._count, state, actions, actors, match.own_seats, payoffs, offenders))
                if self._carries_over:
                    self._exits += [(self._count, seat) for seat in gone]
                    gone.extend(exits(state))
                self._count += 1
            if deal and not self._carries_over:
                self._faults.see(deal)
                if self._compares and for_findings:
                    self._differences.see(deal)
            if self._count >= _AT_ONCE:
                self._add_up()

    def _add_up(self) -> None:
        if not self._count:
            return
        at, match, number, first, for_findings = np.array(self._rounds).reshape(self._count, -1).T
        payoffs = np.array(self._payoffs).reshape(self._count, -1)
        opponents = np.array(list(self._seated.values()))[np.searchsorted(list(self._seated), match)]
        present = np.where(opponents < 0, OWN, OTHER)
        present[*np.array(self._exits, np.int64).reshape(-1, 2).T] = NEITHER
        sides = present.copy()
        sides[*np.array(self._offences, np.int64).reshape(-1, 2).T] = NEITHER
        self._forget()

        verdicts = self._judge.verdicts(Watched(sides, payoffs, for_findings > 0))
        by_bots, every = Places(at, match, number, sides), Places(at, match, number, present)
        self._costs.add(verdicts.costs, by_bots)
        if not self._carries_over:
            self._gaps.add(self._differences.costs() if self._compares else verdicts.differences, by_bots)
        self._fault_costs.add(self._faults.costs(), every)
        self._habits.add(verdicts.habits, by_bots)
        self._chart.add(verdicts.first_actions, by_bots)

        rounds = np.flatnonzero((present == OWN).any(axis=1))
        seat = (present[rounds] == OWN).argmax(axis=1)  # of a team, the first
        own = Marks.of(rounds, seat, NO_TURN, 0, payoffs[rounds, seat])
        self._all.add(own, every)
        self._theirs += payoffs[present == OTHER].sum(), np.count_nonzero(present == OTHER)
        earliest = Marks.of(rounds, seat, NO_TURN, 0, -number[rounds])  # later ones may only follow from a forfeit
        self._faulted.add(earliest.only(sides[rounds, seat] == NEITHER), every)
        places, other = np.nonzero(present[rounds] == OTHER)
        won = _taken(payoffs[rounds], seat)[places, other] if self._judge.is_zero_sum else own.value[places]
        is_first = (opponents[rounds[places]] == opponents[rounds[places], other, None]).argmax(axis=1) == other
        tables = {
            "opponent": Marks.of(rounds[places], seat[places], NO_TURN, opponents[rounds[places], other], won).only(
                is_first
            ),
            "position": own._replace(code=(seat - first[rounds]) % self._terms.seats),
        }
        for table, marks in (tables | dict(verdicts.tables)).items():
            self._tables[table].add(marks, every, with_lowest=True)

    def document(self, easy: list[str], labels: Mapping[str, str], tables: int) -> Review:
        self._add_up()
        terms, (rate, factor) = self._terms, self._terms.payoff_rate

        def cost_in_words(cost: float, low: float, high: float) -> str:
            amount, least, most = figures([factor * value for value in (cost, low, high)], factor * (high - cost))
            return f"That costs about {amount} {rate} ({least} to {most})."

        (values, times), least = self._all.of(0), 0 if factor == 1 else _LEAST / factor
        gaps = Account(self._differences if self._compares else self._judge, self._gaps, nets=True)
        direct = [Account(self._judge, self._costs), Account(self._faults, self._fault_costs)]
        # A gap also holds all that went wrong later in its round, so it is the second choice.
        for accounts in [[*direct, gaps]] if self._compares else [direct, [gaps]]:
            if findings := findings_in(accounts, times[OWN], terms.table_size - 1, least, self._ids, cost_in_words):
                break
        self._names["opponent"] = [labels.get(name, name) for name in self._opponents]
        by = {table: list(self._winnings(table)) for table in self._tables}
        by["opponent"].sort(key=lambda row: row.mean)
        if terms.table_size > 2 and tables == 1 and not self._judge.is_zero_sum:  # each row would be the same
            del by["opponent"]
        mean, low, high = _interval(values[OWN], times[OWN])
        return Review(
            bot=self._name,
            game=terms.game_name,
            heading=terms.heading,
            unit=terms.payoff_unit,
            rate=rate,
            factor=factor,
            rounds=round(times[OWN].sum()),
            mean=mean,
            low=low,
            high=high,
            opponents_mean=None if self._judge.is_zero_sum else round(float(self._theirs[0] / self._theirs[1]), 6),
            faults=round(self._faulted.times.sum()),
            fault_examples=self._faulted.highest.of([0], self._ids, 1),
            findings=findings,
            left_out=sorted(labels.get(name, name) for name in easy),
            habits=dict(self._habit_rows()),
            by=by,
            starting_hands=self._starting_hands(),
        )

    def _winnings(self, table: str) -> Iterator[Winnings]:
        ledger = self._tables[table]
        for code, values, times in zip(ledger.codes.tolist(), ledger.values[:, OWN], ledger.times[:, OWN], strict=True):
            if rounds := round(times.sum()):
                examples = [*ledger.lowest.of([code], self._ids, 1), *ledger.highest.of([code], self._ids, 1)]
                yield Winnings(self._names[table][code], rounds, *_interval(values, times), examples)

    def _habit_rows(self) -> Iterator[tuple[str, Habit]]:
        for code, (key, title, meaning) in enumerate(self._judge.habits):
            (own, theirs), (own_chances, their_chances) = (
                sums[:, 0].astype(int).tolist() for sums in self._habits.of(code)
            )
            if own_chances or their_chances:
                share, their_share = (
                    round(a / b, 6) if b else None for a, b in ((own, own_chances), (theirs, their_chances))
                )
                examples = self._habits.highest.of([code], self._ids, 1, above=0)
                yield key, Habit(title, meaning, share, own, own_chances, their_share, theirs, their_chances, examples)

    def _starting_hands(self) -> list[list[StartingHand]]:
        (hands, actions), found = self._judge.chart, list[list[StartingHand]]()
        times = dict(zip(self._chart.codes.tolist(), self._chart.times[:, OWN, 0].tolist(), strict=True))
        for row, names in enumerate(hands):
            found.append([])
            for column, name in enumerate(names):
                first = (row * len(names) + column) * len(actions)
                codes = range(first, first + len(actions))
                counts = {action: round(times.get(code, 0)) for action, code in zip(actions, codes, strict=True)}
                found[-1].append(StartingHand(name, counts, self._chart.highest.of(codes, self._ids, 1)))
        return found


def _interval(values: Floats, times: Floats) -> tuple[float, float | None, float | None]:
    mean, error = map(float, mean_and_error(values, times))
    if (used := np.count_nonzero(times)) < 5:
        return round(mean, 6), None, None
    margin = float(t_quantile(used - 1.0)) * error
    return round(mean, 6), round(mean - margin, 6), round(mean + margin, 6)


def _taken(payoffs: Floats, seat: np.ndarray) -> Floats:
    """By round and seat: what `seat` took from that one. A loss goes to the winners in proportion to their gains."""
    own, gains = payoffs[np.arange(len(seat)), seat][:, None], np.maximum(payoffs, 0)
    opposite = np.where(own > 0, gains - payoffs, gains)
    return np.asarray(own * opposite / np.maximum(gains.sum(axis=1, keepdims=True), 1))
