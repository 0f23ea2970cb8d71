"""Matches between bots. A lone match is a batch of one."""

from collections.abc import Mapping, Sequence
from contextlib import ExitStack, closing
from functools import partial
from typing import Any, NamedTuple

from arena.errors import ArenaError
from arena.games import Action, IllegalAction
from arena.games.core.plugins import game_error, rules_bug
from arena.hosts.factory import SeatFactory
from arena.hosts.host import Answer, Bot, Host, HostedSeat
from arena.hosts.seat import Seat
from arena.referee.log import FORMAT, GameRef, Log, MatchLog
from arena.referee.pace import ordinary_turns
from arena.referee.referee import Dealer, Referee, Watcher
from arena.referee.rounds import payoffs_by_seat
from arena.referee.seeds import seat_seeds
from arena.runtime.base import Briefing
from arena.runtime.faults import BotFault
from arena.terms import OwnTerms, Terms


class Stop(Exception):
    """Raised by a watcher, to break off the match."""


class Match:
    """A referee with bots in some or all of its seats. Whoever holds the match decides for the other seats."""

    def __init__(self, terms: Terms, watch: Watcher | None = None) -> None:
        self.terms, self.referee, self._finished = terms, Referee(terms, watch), False
        self.seat({})

    def seat_bots(self, hosts: Mapping[int, Host], key: bytes) -> None:
        """Put these bots in their seats, before the first deal. `key` seeds their generators."""
        self.seat(self.seats_for(hosts, key))
        self._seeds = seat_seeds(key, self.terms.seats)

    def seats_for(self, hosts: Mapping[int, Host], key: bytes) -> dict[int, Seat]:
        terms, seeds = self.terms, seat_seeds(key, self.terms.seats)
        turns = ordinary_turns(terms) if any(host.has_own_process for host in hosts.values()) else 0
        return {number: Seat(host, Briefing(terms, number, seeds[number]), turns) for number, host in hosts.items()}

    def seat(self, seats: Mapping[int, Seat]) -> None:
        """For a caller that has made the seats itself."""
        self.seats, self._playing, self._seeds = seats, dict(seats), [""] * self.terms.seats

    def deal(self, dealer: Dealer) -> bool:
        """Start the next round, and let the bots play. Returns False if the match is over."""
        try:
            dealt = self.referee.deal(dealer)
        except Exception as error:
            self._blame_the_rules(error)
            raise
        if dealt:
            self.play_on()
        return dealt

    def due(self) -> Any:
        """The observation of a seat that has no bot and must decide. None once the round is over."""
        return None if self.referee.state.turn is None else self.referee.due()

    def play(self, action: Action) -> None:
        """Decide for a seat that has no bot, and let the bots play on. Raises IllegalAction."""
        try:
            self.referee.play(action)
        except IllegalAction:
            raise
        except Exception as error:
            self._blame_the_rules(error)
            raise
        self.play_on()

    def play_on(self, answer: Answer = None) -> bool:
        """The turn loop. It says whether the round is over, and stops at a seat with no bot.

        It also stops at a turn that waits for the rest of a batch, and goes on when it is given that `answer`.
        """
        referee, playing = self.referee, self._playing
        state, due = referee.state, referee.due
        try:
            while (turn := state.turn) in playing:
                if answer is None and (answer := playing[turn].ask(due())) is None:
                    return False
                try:
                    if type(answer) is BotFault:
                        self._charge(turn, answer)
                    else:
                        referee.play(answer)  # type: ignore[arg-type]
                except IllegalAction as refusal:
                    self._refuse(turn, refusal)
                answer = None
            if turn is None:
                self.tell_the_ending()
        except Exception as error:
            self._blame_the_rules(error)
            raise
        return turn is None

    def finish(self) -> None:
        """After the last round: tell the bots what they have not heard yet."""
        self._finished = True
        for number, seat in list(self._playing.items()):
            try:
                seat.finish()
            except BotFault as fault:
                self._charge(number, fault)

    def close(self) -> None:
        with ExitStack() as stack:  # each is closed, whatever another raises
            for seat in self.seats.values():
                stack.callback(seat.close)

    def log(self, match_id: str, names: Sequence[str]) -> Log:
        """Of the rounds that were finished."""
        terms, game, referee = self.terms, self.terms.game, self.referee
        seats = [self.seats.get(number) for number in range(terms.seats)]
        own_terms = [seat.host.bot.own if seat else OwnTerms() for seat in seats]
        return MatchLog(
            format=FORMAT,
            id=match_id,
            game=game.name,
            game_file=GameRef(game.file.name, game.digest) if game.file else None,
            rules_version=terms.version,
            options=terms.options,
            bots=list(names),
            digests=[seat.host.bot.digest if seat else "" for seat in seats],
            seeds=list(self._seeds),
            planned_rounds=terms.rounds,
            payoffs=list(map(sum, payoffs_by_seat(referee.rounds))),
            faults=[fault for fault in referee.faults if fault.round < len(referee.rounds)],
            forfeits=[forfeit for forfeit in referee.forfeits if forfeit.round < len(referee.rounds)],
            output=[seat.output.text() if seat else "" for seat in seats],
            rounds=referee.rounds,
            limits=terms.limits,
            stopped=not self._finished and len(referee.rounds) < terms.rounds,
            own_terms=own_terms if any(own_terms) else [],
            restarts=referee.restarts,
            teams=terms.teams,
        )

    def tell_the_ending(self) -> None:
        for number, seat in self._playing.items():
            if seat.keeps_track:
                seat.round_ended(self.referee.state.seen(number))

    def _refuse(self, seat: int, refusal: IllegalAction) -> None:
        self._charge(seat, BotFault("illegal", refusal.problem, advice=self.seats[seat].host.advice(refusal)))

    def _charge(self, seat: int, fault: BotFault) -> None:
        self.referee.charge(seat, fault, self.seats[seat].budget.spent, self.seats[seat].host.bot.own.limits)
        if seat not in self.referee.playing:
            self._playing.pop(seat).close()

    def _blame_the_rules(self, error: Exception) -> None:
        """Raise GameError if a plug-in game caused this exception."""
        game = self.terms.game
        if game.plug_in and not isinstance(error, ArenaError | Stop):
            if own := game_error(error):
                raise own from None
            if not isinstance(error, OSError):
                raise rules_bug(game, f"{type(error).__name__}: {error}") from error


class Fixture(NamedTuple):
    """A match to play."""

    seating: Sequence[int]  # the bot in each seat
    dealer: Dealer
    key: bytes  # seeds the bots' generators
    match_id: str
    on_round: Watcher | None = None  # sees each round that is over, and may raise Stop to make it the last


def play_match(
    factory: SeatFactory,
    terms: Terms,
    bots: Sequence[tuple[str, Bot]],
    dealer: Dealer,
    key: bytes,
    match_id: str,
    on_round: Watcher | None = None,
) -> Log:
    """Seat the named bots in order, one for each seat or for each team, and play to the end."""
    seating = range(terms.seats) if len(bots) == terms.seats else terms.seated(range(len(bots)))
    return play_batch(factory, terms, bots, [Fixture(seating, dealer, key, match_id, on_round)])[0]


def play_batch(
    factory: SeatFactory, terms: Terms, bots: Sequence[tuple[str, Bot]], fixtures: Sequence[Fixture]
) -> list[Log]:
    """Each bot is asked for all its due decisions in one go. Its matches share a host, so no two may share deals.

    A bot with several seats in a match has a host for each, or partners could show each other their cards.
    """
    copies = list(dict.fromkeys(one for fixture in fixtures for one in _copies(fixture.seating)))
    hosts = factory.hosts({place: bots[bot][1] for place, (bot, _) in enumerate(copies)})
    games = [(Match(terms), fixture) for fixture in fixtures]
    game_of: dict[HostedSeat, tuple[Match, Fixture]] = {}
    with ExitStack() as stack:
        for match, fixture in games:
            stack.enter_context(closing(match))
            match.seat_bots(dict(enumerate(hosts[copies.index(one)] for one in _copies(fixture.seating))), fixture.key)
            for number, seat in match.seats.items():
                game_of[seat], seat.on_restart = (match, fixture), partial(match.referee.note_restart, number)
        for match, fixture in games:
            _deal_on(match, fixture, round_over=False)
        while any(host.waiting for host in hosts.values()):
            for host in hosts.values():
                for asked, answer in host.decide_waiting():
                    match, fixture = game_of[asked]
                    if match.play_on(answer):
                        _deal_on(match, fixture, round_over=True)
    return [match.log(fixture.match_id, [bots[bot][0] for bot in fixture.seating]) for match, fixture in games]


def _deal_on(match: Match, fixture: Fixture, round_over: bool) -> None:
    """Deal round after round, until a turn waits for the rest of the batch or the match is over."""
    try:
        while True:
            if round_over and fixture.on_round:
                fixture.on_round(match.referee.state)
            if not match.deal(fixture.dealer):
                break
            if not (round_over := match.referee.state.turn is None):
                return
    except Stop:
        pass
    match.finish()


def _copies(seating: Sequence[int]) -> list[tuple[int, int]]:
    """For each seat: its bot, and how many earlier seats that bot has."""
    return [(bot, seating[:seat].count(bot)) for seat, bot in enumerate(seating)]
