"""Go Fish as it is put to a person."""

from collections.abc import Sequence

from arena.games import Event
from arena.games.core.presenter import Presenter
from arena.games.gofish.types import Ask, Drew, Observation
from arena.text import listed


class GoFishPresenter(Presenter):
    how_to_play = (
        "Ask for a rank that you hold: J, jacks, 10 or queen. With several opponents, add whom you ask: "
        "'J from memory' or 'J from seat 2'. If they have any, you get them all and go again. If not, you draw, and go "
        "again only if you draw that rank. Books of four, or pairs, are laid down for you, and the most wins."
    )
    waits_for_bots = True

    def offer(self, obs: Observation, names: Sequence[str]) -> str:
        ranks = dict.fromkeys(ask.rank.letter.replace("T", "10") for ask in obs.legal)
        targets = dict.fromkeys(names[ask.target] for ask in obs.legal)
        example = f", as in '{next(iter(ranks))} from {next(iter(targets))}'" * (len(targets) > 1)
        return f"ask {listed(targets, 'or')} for {listed(ranks, 'or')}{example}"

    def label(self, action: Ask, obs: Observation, names: Sequence[str]) -> str:
        return f"Ask {names[action.target]} for {action.rank.plural}"

    def pile_to_click(self, event: Event, seat: int) -> str | None:
        return "stock" if isinstance(event, Drew) and event.seat == seat else None
