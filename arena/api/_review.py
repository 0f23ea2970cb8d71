"""Finding out why a bot loses."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from numbers import Real
from pathlib import Path

from arena.api._bots import MAX_WORKERS, GivenBot, PathLike, count_of, factory_for, named_bot, setting_of
from arena.api._matches import Match
from arena.api._results import Results, read_results
from arena.coach import document
from arena.coach.sparring import MOST_ROUNDS, Sparring
from arena.coach.stored import review_stored
from arena.errors import InputError
from arena.limits import Isolation
from arena.reports import review as view
from arena.results.targets import trust_games
from arena.site.review_section import for_a_notebook
from arena.tournament.reporter import Reporter


class Review:
    """The fields of `arena review --format json`. `str` gives the command's text, and a notebook shows its tables."""

    def __init__(self, found: document.Review, results: Path, seed: str | None) -> None:
        self._found, self.results, self.seed = found, results.absolute(), seed
        self.bot, self.rounds, self.faults, self.left_out = found.bot, found.rounds, found.faults, found.left_out
        self.game, self.heading, self.unit = found.game, found.heading, found.unit
        self.rate, self.factor = found.rate, found.factor
        self.mean, self.low, self.high, self.opponents_mean = found.mean, found.low, found.high, found.opponents_mean
        self.findings, self.habits, self.by = found.findings, found.habits, found.by
        self.starting_hands, self.fault_examples = found.starting_hands, found.fault_examples

    def match(self, id: str) -> Match:
        """The match of an example."""
        return self._stored.match(id)

    @cached_property
    def _stored(self) -> Results:
        return read_results(self.results)

    def __str__(self) -> str:
        return "\n".join(view.lines(self._found, view.shell_commands(self.results, None)))

    def __repr__(self) -> str:
        return f"<Review of {self.bot}: {len(self.findings)} findings in {self.rounds:,} rounds>"

    def _repr_html_(self) -> str:
        return for_a_notebook(self._found, self.results)


def review(
    bot: GivenBot,
    target: PathLike | None = None,
    *,
    against: Sequence[GivenBot] | GivenBot = (),
    rounds: int | None = None,
    minutes: float | None = None,
    seats: int | None = None,
    out: PathLike | None = None,
    game: PathLike | None = None,
    options: Mapping[str, object] | None = None,
    seed: int | str | None = None,
    workers: int | None = None,
    isolation: Isolation | None = None,
    config: PathLike | None = None,
    adapter: PathLike | None = None,
    trust: bool = False,
) -> Review:
    """Find out why a bot loses, as `arena review` does. With a `target`, `bot` is a name in those results.

    If any bot is a class, the sets are played in this process, one at a time.
    """
    others = list(against) if isinstance(against, Iterable) and not isinstance(against, str) else [against]
    if target is not None:
        for_play = (rounds, minutes, seats, out, game, options, seed, workers, isolation, config, adapter)
        if others or not isinstance(bot, str) or any(one is not None for one in for_play):
            raise InputError("with a target nothing is played: give a bot's name and the target, and no more")
        trust_games([Path(target)], trust)
        return Review(*review_stored(bot, Path(target), Reporter()), None)
    if minutes is not None and not (isinstance(minutes, Real) and minutes > 0):
        raise InputError(f"minutes must be a number above 0, not {minutes!r}")
    if config is not None and (game or options):
        raise InputError("the config gives the game and its options; leave out game= and options=")
    workers = None if workers is None else count_of("workers", workers, MAX_WORKERS)
    setting = setting_of(config, adapter, isolation)
    named = [named_bot(one, setting.bot) for one in (bot, *others)]
    with factory_for(named, isolation, setting) as factory:
        sparring = Sparring.of(
            setting,
            factory,
            named,
            game_name=None if game is None else str(game),
            given=options or {},
            seats=None if seats is None else count_of("seats", seats),
            rounds=None if rounds is None else count_of("rounds", rounds, MOST_ROUNDS),
            minutes=minutes,
            seed=seed,
        )
    folder = sparring.usual_folder(None if isinstance(bot, type) else Path(bot)) if out is None else Path(out)
    sparring.play(folder, workers, Reporter())
    return Review(*review_stored(sparring.name, folder, Reporter()), sparring.seed)
