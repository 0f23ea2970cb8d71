"""What a review finds, what it says that costs, and when it keeps quiet."""

import random

import pytest

from arena import Player
from arena.cards import Rank
from arena.checks.decisions import decisions
from arena.coach.material import Met, easy_opponents, sample_of
from arena.games.core.judging import Often
from arena.games.crazy_eights import Draw, Play
from arena.games.gofish import Asked, Laid
from arena.games.holdem import Call, Category, Fold, Street, evaluate
from arena.referee.replay import moments
from arena.reports.review import lines
from arena.search import sample_world
from tests.support.reviews import duplicate


def is_made(obs):
    return evaluate(obs.hand + obs.board).category >= Category.TWO_PAIR


def has_a_low_pair_or_less(obs):
    """Of its own: what the board has alone does not count."""
    best, ranks = evaluate(obs.hand + obs.board), [card.rank for card in obs.hand + obs.board]
    paired = {card.rank: ranks.count(card.rank) for card in obs.hand if ranks.count(card.rank) > 1}
    is_low = all(rank < max(card.rank for card in obs.board) for rank in paired)
    return is_low and sum(paired.values()) <= 2 and (best.category < Category.STRAIGHT or best == evaluate(obs.board))


class BetsGoodRivers(Player):
    def act(self, obs):
        if obs.street is not Street.RIVER:
            return obs.check_or_call()
        if obs.to_call:
            return self.facing_a_bet(obs)
        return obs.raise_to(obs.pot) if is_made(obs) else obs.check_or_call()

    def facing_a_bet(self, obs):
        return Call() if is_made(obs) else Fold()


class CallsEveryRiver(BetsGoodRivers):
    def facing_a_bet(self, obs):
        return Call()


class FoldsEveryRiver(BetsGoodRivers):
    def facing_a_bet(self, obs):
        return Fold()


class AtRandom(Player):
    def act(self, obs):
        return self.rng.choice(obs.legal)


class Remembers(Player):
    def act(self, obs):
        return self.rng.choice(sure_asks(obs) or obs.legal)


def sure_asks(obs):
    shown = set()
    for event in obs.history:
        if isinstance(event, Asked):
            shown = shown - {(event.target, event.rank)} | {(event.seat, event.rank)}
        elif isinstance(event, Laid):
            shown -= {(event.seat, event.rank)}
    return [ask for ask in obs.legal if (ask.target, ask.rank) in shown]


def decision_at(logs, example):
    return next(one for one in decisions(logs[example.match]) if (one.round, one.turn) == (example.round, example.turn))


def test_a_river_call_costs_just_what_it_lost_against_a_fold():
    review, logs = duplicate(CallsEveryRiver, [BetsGoodRivers], 1000)
    first = review.findings[0]
    assert first.where.items() >= {"street": "river", "action": "call"}.items() and first.low < first.cost < first.high
    assert first.where["hand"] == "a low pair or less" and "position" not in first.where
    lost = []
    for log in logs.values():
        for made in decisions(log, log.bots.index("own")):
            if made.obs.street is Street.RIVER and made.action == Call() and has_a_low_pair_or_less(made.obs):
                lost.append(made.obs.stacks[made.seat] - 1000 - log.rounds[made.round].payoffs[made.seat])
    assert (first.times, first.cost) == (len(lost), pytest.approx(sum(lost) / review.rounds))
    assert "These calls needed to win 33% of the time" in first.text and f"{10 * first.cost:.0f} bb/100" in first.text
    for example in first.examples:
        made = decision_at(logs, example)
        assert (made.action, made.obs.street, logs[example.match].bots[made.seat]) == (Call(), Street.RIVER, "own")


def test_a_fold_that_loses_no_large_pot_is_found_all_the_same():
    review, _ = duplicate(FoldsEveryRiver, [BetsGoodRivers], 1500)
    assert review.findings[0].where.items() >= {"street": "river", "action": "fold"}.items()
    assert review.findings[0].where["hand"] in ("two pair or better", "top pair or better", "a pair or better")


@pytest.mark.parametrize(
    ("game", "bot", "rounds", "seats"),
    [
        ("holdem", CallsEveryRiver, 500, 2),
        ("holdem", AtRandom, 500, 2),
        ("holdem", AtRandom, 200, 4),
        ("omaha", AtRandom, 200, 2),
        ("gofish", AtRandom, 40, 2),
        ("crazy_eights", AtRandom, 100, 2),
    ],
)
def test_a_bot_has_no_finding_against_its_own_copy(game, bot, rounds, seats):
    review, _ = duplicate(bot, [bot] * (seats - 1), rounds, game)
    assert review.findings == [] and review.rounds == rounds * seats


@pytest.mark.parametrize(
    ("game", "seats", "options"),
    [
        ("holdem", 5, {"ante": 1, "stack": 60}),
        ("holdem", 4, {"format": "freezeout", "stack": 3000, "betting": "limit", "blinds_double_every": 5}),
        ("omaha", 3, {"format": "freezeout"}),
    ],
)
def test_every_table_of_winnings_adds_up_to_the_whole(game, seats, options):
    review, logs = duplicate(AtRandom, [AtRandom] * (seats - 1), 60, game, **options)
    whole = sum(log.payoffs[log.bots.index("own")] for log in logs.values())
    assert review.mean * review.rounds == pytest.approx(whole, abs=0.01)
    assert list(review.by) == ["opponent", "position", "street", "hand"]
    for rows in review.by.values():
        assert sum(row.mean * row.rounds for row in rows) == pytest.approx(whole, abs=0.01)


@pytest.mark.parametrize(("seats", "rules"), [(2, "books"), (3, "books"), (2, "pairs"), (4, "pairs")])
def test_go_fish_counts_the_sure_asks_that_the_seat_could_know_of(seats, rules):
    review, logs = duplicate(AtRandom, [Remembers] * (seats - 1), 30, "gofish", rules=rules)
    missed = taken = 0
    for log in logs.values():
        for state, turn in moments(log):
            if state.turn == log.bots.index("own") and (sure := sure_asks(state.observe())):
                ask = log.rounds[state.number].actions[turn]
                taken += ask in sure
                missed += all(card.rank != ask.rank for card in state.hands[ask.target])
    habit = review.habits["misses_sure_ask"]
    assert (habit.times, habit.chances, habit.opponents_times) == (missed, missed + taken, 0)
    assert review.findings[0].where == {"mistake": "misses_sure_ask"}
    example = decision_at(logs, review.findings[0].examples[0])
    assert sure_asks(example.obs) and example.action not in sure_asks(example.obs)


@pytest.mark.parametrize("rules", ["books", "pairs"])
@pytest.mark.parametrize("seed", range(3))
def test_an_ask_that_is_called_sure_to_fail_fails_in_every_world_that_the_seat_can_imagine(rules, seed):
    review, logs = duplicate(AtRandom, [AtRandom] * 2, 25, "gofish", key=bytes([seed]), rules=rules)
    made = decision_at(logs, review.habits["sure_to_fail"].examples[0])
    for number in range(20):
        world = sample_world(made.obs, random.Random(number))
        world.apply(made.action)
        assert [one for one in world.seen(None) if isinstance(one, Asked)][-1].cards == ()


def test_a_game_with_no_judge_is_told_where_it_first_parts_from_its_opponent():
    class PlaysIfItCan(Player):
        def act(self, obs):
            return next((one for one in obs.legal if isinstance(one, Play)), obs.legal[0])

    class DrawsFirst(Player):
        def act(self, obs):
            return Draw() if Draw() in obs.legal else PlaysIfItCan.act(self, obs)

    review, logs = duplicate(DrawsFirst, [PlaysIfItCan], 100, "crazy_eights")
    first = review.findings[0]
    assert first.where["action"] == "draw" and decision_at(logs, first.examples[0]).action == Draw()
    assert first.cost == pytest.approx((review.opponents_mean - review.mean) / 2)  # they differ in nothing else
    assert duplicate(PlaysIfItCan, [DrawsFirst], 100, "crazy_eights")[0].findings == []


def test_the_referees_folds_are_a_fault_and_not_the_bots_decisions():
    class FailsWithAnAce(BetsGoodRivers):
        def act(self, obs):
            assert all(card.rank is not Rank.ACE for card in obs.hand)
            return super().act(obs)

    review, logs = duplicate(FailsWithAnAce, [BetsGoodRivers], 500)
    faults = sum(len(log.faults) for log in logs.values())
    assert [finding.where for finding in review.findings] == [{"mistake": "fault"}]
    assert review.faults == review.findings[0].times == faults and not review.names_a_decision
    assert not any(review.starting_hands[0][0].actions.values())


def test_a_bot_that_always_faults_is_charged_what_it_lost_and_told_so_in_a_freezeout_too():
    class Fails(Player):
        def act(self, obs):
            raise ValueError

    review, _ = duplicate(Fails, [BetsGoodRivers], 100)
    assert review.findings[0].cost == pytest.approx(-review.mean)
    review, _ = duplicate(Fails, [BetsGoodRivers], 20, format="freezeout")
    assert list(lines(review, lambda example: [f"round {example.round}"]))[2:4] == [
        "It lost 40 of its 40 rounds by a fault or a forfeit. Mend that first: `arena check` says how.",
        "     round 0",
    ]


@pytest.mark.parametrize("game", ["holdem", "omaha"])
def test_hands_in_which_nobody_has_a_turn_are_reviewed(game):
    review, _ = duplicate(AtRandom, [AtRandom], 20, game, stack=5)
    assert review.findings == [] and [row.name for row in review.by["street"]] == ["showdown"]


@pytest.mark.slow
def test_a_few_dozen_folds_of_aces_and_kings_are_named():
    class RaisesOnce(Player):
        def act(self, obs):
            return obs.raise_to(3 * max(obs.bets)) if not obs.board and max(obs.bets) < 90 else obs.check_or_call()

    class FoldsAces(RaisesOnce):
        def act(self, obs):
            is_best = {card.rank for card in obs.hand} in ({Rank.ACE}, {Rank.KING})
            return Fold() if is_best and not obs.board and max(obs.bets) == 90 else super().act(obs)

    first = duplicate(FoldsAces, [RaisesOnce], 3_000)[0].findings[0]
    assert first.times < 40 and first.where == {
        "street": "preflop",
        "position": "button",
        "hand": "AA or KK",
        "action": "fold",
    }
    assert "facing a re-raise" in first.text


@pytest.mark.parametrize(
    ("own", "others", "others_chances", "expected"),
    [(98, 96, 100, False), (94, 70, 100, True), (12, 5, 100, True), (60, 50, 100, False), (90, 0, 3, False)],
)
def test_a_habit_stands_out_only_if_the_opponents_are_seen_to_have_it_less(own, others, others_chances, expected):
    assert Often(own, others, 100, others_chances).stands_out == expected


def met(opponent, lead, deals=10):
    return Met((f"{opponent}{lead}a", f"{opponent}{lead}b"), (opponent,), deals, lead)


def test_only_an_opponent_of_the_easier_half_that_is_clearly_beaten_is_left_out():
    leads = {"fish": [9, 10, 11, 12], "wild": [90, -80, 70, -50], "weak": [2, 2.1, 2.2, 2.3], "good": [-1, -2, -3, -4]}
    assert easy_opponents([met(name, lead) for name, own in leads.items() for lead in own]) == ["fish"]
    assert easy_opponents([met("fish", lead) for lead in leads["fish"]]) == []


def test_a_sample_has_whole_sets_unless_one_alone_is_too_long():
    sets = [met("other", lead) for lead in range(50)]
    assert len(sample_of(sets, 200)) == 10 and sample_of(sets, 5_000) == sets
    assert [one.deals for one in sample_of([met("other", 0, 50_000), met("other", 1, 50_000)], 200)] == [100]
