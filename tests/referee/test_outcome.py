"""How rounds and matches ended, in the words that every screen shows."""

import pytest

from arena.games import find_game
from arena.referee.narrator import Narrator
from arena.referee.outcome import exit_rounds, match_ending, round_ending
from arena.referee.replay import replay
from arena.reports.commentary import narrate
from arena.site.frames import chunks
from arena.text import ordinal
from tests.support.tables import bet, bot, check_down, holdem, play, sample

NAMES = ["ann", "bob", "cy", "di"]
BOARD = "2c 7d 9h Js 3c"


def ending_of(hand, offenders=None):
    return round_ending(find_game("holdem"), hand, NAMES[: hand.seats], offenders or {})


def test_a_pot_that_nobody_contests_shows_no_hand():
    ending = ending_of(bet(holdem([100, 100]), "1:fold"))
    assert (ending.lines, ending.winners) == (["ann wins the pot of 2"], [0])


def test_a_split_pot_names_every_winner_and_the_hand():
    ending = ending_of(check_down(holdem([100] * 3, "Ah Jd As Jc 4d 5d", BOARD)))
    assert (ending.lines, ending.winners) == (["ann and bob split the pot of 6: pair"], [0, 1])


def test_every_side_pot_is_named_and_one_that_leaves_a_loss_earns_no_badge():
    hand = bet(holdem([50, 60, 100, 100], "Ah Ad Kh Kd Qh Qd 4d 5d", BOARD), "2:100 3:call 0:call 1:call")
    ending = ending_of(hand)
    assert ending.lines == [
        "ann wins the main pot of 200: pair (A♥ A♦ J♠ 9♥ 7♦)",
        "bob wins side pot 1 of 30: pair (K♥ K♦ J♠ 9♥ 7♦)",
        "cy wins side pot 2 of 80: pair (Q♥ Q♦ J♠ 9♥ 7♦)",
    ]
    assert (ending.payoffs, ending.winners) == ((150, -30, -20, -100), [0])


def test_a_freezeout_says_who_went_out_when_and_gives_the_order(factories):
    bots = [sample("holdem/raiser"), *[sample("holdem/caller")] * 3]
    log = play(factories("none"), *bots, game="holdem", rounds=200, options={"format": "freezeout", "stack": 60})
    places = match_ending(log).places
    assert sorted(places)[0] == 1 < sorted(places)[1]
    words = {2: "2nd", 3: "3rd", 4: "4th"}
    exits = {f"bot{seat} is out, {words[place]}" for seat, place in enumerate(places) if place > 1}

    text = [line.strip() for line in narrate(log, None, None)]
    assert {line for line in text if " is out" in line} == exits
    assert text[-1].startswith(f"Finishing order: 1st bot{places.index(1)}, 2nd")
    endings = [one["ending"] for chunk in chunks(log) for one in chunk["rounds"]]
    assert {line for ending in endings for line in ending["exits"]} == exits
    assert (places.index(2), "out, 2nd") in endings[-1]["marks"]


def test_seats_go_out_in_the_places_that_a_forfeit_leaves_them(factories):
    bots = [bot("1 / 0"), *[sample("holdem/raiser")] * 3]
    options = {"format": "freezeout", "stack": 100}
    log = play(factories("none"), *bots, game="holdem", rounds=200, options=options, faults=1)
    places, rounds = match_ending(log).places, exit_rounds(log)
    assert places[0] == 4
    assert rounds[0] > min(rounds.values())

    endings = [one["ending"] for chunk in chunks(log) for one in chunk["rounds"]]
    marks = {(at, *mark) for at, ending in enumerate(endings) for mark in ending["marks"] if "out" in mark[1]}
    assert marks == {(at, seat, f"out, {ordinal(places[seat])}") for seat, at in rounds.items()}
    text = [line.strip() for line in narrate(log, None, None)]
    assert "bot0 is out, 4th after a forfeit" in text
    assert [line for line in text if " is out" in line] == [line for ending in endings for line in ending["exits"]]

    live = Narrator(find_game("holdem"), log.bots, 1, log.faults, log.forfeits, live=True)
    next(replay(log, live.news, rounds[0]))
    assert "bot0 is out" in live.ending().exits


@pytest.fixture(scope="module")
def after_a_fault(factories):
    """Seat 0 faults in round 0 and forfeits in round 1. The referee's moves take more books in some rounds."""
    clumsy = bot("raise ValueError(obs.hand)")
    return play(factories("none"), clumsy, bot("return obs.legal[-1]"), rounds=10, faults=2)


def test_an_offender_never_gets_the_badge(after_a_fault):
    (chunk,) = chunks(after_a_fault)
    endings = [one["ending"] for one in chunk["rounds"]]
    assert any(ending["payoffs"][0] > ending["payoffs"][1] for ending in endings)
    assert [ending["winners"] for ending in endings] == [[1]] * 10
    assert [ending["marks"] for ending in endings] == [[(0, "fault")], *[[(0, "forfeit")]] * 9]
    assert endings[0]["lines"] == ["bot0 loses the round by a fault", "bot1 wins the round"]
    assert match_ending(after_a_fault).verdict == "bot1 wins. bot0 forfeited."


@pytest.mark.parametrize("number", [0, 5])
def test_the_referees_moves_are_shown_as_its_own(after_a_fault, number):
    text = " ".join(" ".join(narrate(after_a_fault, number, None)).split())
    moves = [action for action in after_a_fault.rounds[number].actions if action.target == 1]
    assert text.count("(played by the referee)") == text.count("bot0 asks") == len(moves) > 0


def test_one_seats_story_has_nothing_of_anothers_fault(after_a_fault):
    (chunk,) = chunks(after_a_fault)

    def story(view):
        return repr([chunk["table"][line] for frame in chunk["rounds"][0]["views"][view] for line in frame[1]])

    assert "ValueError" in story(1)
    assert "ValueError" not in story(2)
    assert "ValueError" not in "".join(narrate(after_a_fault, 0, 1))
