"""A Hold'em action as people type it: `c`, `call`, `raise 50`, `all in`."""

import re

from arena.games import Action
from arena.games.holdem.types import CHECK, FOLD, Observation, RaiseTo
from arena.text import shorten

_RAISE = re.compile(r"(?:r|raise|b|bet)? ?(?:to)? ?\$?(\d[\d,]{0,17}|min|pot|)")


def read_move(text: str, obs: Observation) -> Action:
    typed = " ".join(re.sub(r"[()!]|(?<=all)-", " ", text.lower()).split())
    if typed in ("f", "fold"):
        return FOLD
    if typed in ("k", "x", "check"):
        return CHECK
    if typed in ("c", "call", f"call {obs.to_call}", f"call {obs.to_call:,}"):
        return obs.check_or_call()
    if typed in ("a", "all", "all in", "allin", "shove"):
        return obs.check_or_call() if obs.max_raise_to is None else RaiseTo(obs.bets[obs.seat] + obs.stacks[obs.seat])
    if not typed or not (found := _RAISE.fullmatch(typed)):
        raise ValueError(f"{shorten(text.strip(), 40)!r} is not a move; type fold, check, call, raise 50 or all in")
    if found[1][:1].isdigit():
        return RaiseTo(int(found[1].replace(",", "")))
    if obs.min_raise_to is None:
        raise ValueError("no raise is open")
    if found[1] == "pot":
        return obs.raise_to(max(obs.bets) + obs.pot + obs.to_call)
    if found[1] or obs.min_raise_to == obs.max_raise_to:
        return RaiseTo(obs.min_raise_to)
    raise ValueError(f"say to how much: from 'raise {obs.min_raise_to}' up to 'raise {obs.max_raise_to}'")
