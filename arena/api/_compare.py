"""Finding out which of two bots is better."""

from collections.abc import Mapping
from dataclasses import InitVar, dataclass

from arena.api._bots import MAX_WORKERS, GivenBot, PathLike, count_of, factory_for, lineup_of, setting_of
from arena.errors import InputError
from arena.limits import Isolation
from arena.ratings.sequential import Verdict
from arena.referee.log import MAX_ROUNDS
from arena.reports import comparison
from arena.reports.output.escaping import html_text
from arena.terms import Score
from arena.tournament.compare import Duel


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """The fields of `arena compare --format json`. `str` gives the command's text."""

    bots: tuple[str, str]
    verdict: Verdict
    """Which bot is better: "first", "second" or "undecided"."""
    mean: float
    """The first bot's payoff per round minus the second's."""
    low: float | None
    high: float | None
    """With `low`, the 95% interval of `mean`. None if too few sets were played."""
    assumes_no_larger_swing: bool
    """Whether the game states no `largest_swing`, so that a rarer, larger result than any seen could change this."""
    sets: int
    faults: tuple[int, int]
    game: str
    rounds: int
    score: Score
    seed: str
    _words: InitVar[str] = ""

    def __post_init__(self, _words: str) -> None:
        object.__setattr__(self, "_words", _words)  # not a field, which pandas would make a column of

    def __str__(self) -> str:
        return str(vars(self)["_words"])

    def _repr_html_(self) -> str:
        return html_text(str(self))


def compare(
    first: GivenBot,
    second: GivenBot,
    *,
    game: PathLike | None = None,
    options: Mapping[str, object] | None = None,
    rounds: int | None = None,
    max_sets: int | None = None,
    seed: int | str | None = None,
    workers: int | None = None,
    isolation: Isolation | None = None,
    config: PathLike | None = None,
    adapter: PathLike | None = None,
) -> Comparison:
    """Play two bots until it is clear which is better, as `arena compare` does.

    If either is a class, the sets are played in this process, one at a time.
    """
    rounds = None if rounds is None else count_of("rounds", rounds, MAX_ROUNDS)
    max_sets = None if max_sets is None else count_of("max_sets", max_sets)
    workers = None if workers is None else count_of("workers", workers, MAX_WORKERS)
    if config is not None and (game or options):
        raise InputError("the config gives the game and its options; leave out game= and options=")
    setting, game_name = setting_of(config, adapter, isolation), None if game is None else str(game)
    lineup = lineup_of([first, second], setting.bot)
    with factory_for(lineup, isolation, setting) as factory:
        duel = Duel.of(setting, factory, lineup, game_name, options or {}, rounds, max_sets, seed)
    result = duel.play(workers)
    fields = comparison.document(result, duel)
    fields["bots"] = tuple(fields["bots"])
    return Comparison(**fields, _words="\n".join(comparison.lines(result, duel, in_python=True)))
