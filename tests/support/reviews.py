"""Reviews of written rounds, and of bots that play in this process."""

from arena import Player
from arena.cards import ALL_CARDS
from arena.coach.material import Met
from arena.coach.review import review
from arena.hosts.factory import SeatFactory
from arena.hosts.host import BotClass
from arena.referee.match import play_match
from arena.referee.seeds import Deals
from tests.support.tables import cards, terms


class _Stacked:
    def __init__(self, top):
        self._deck = (*top, *(card for card in ALL_CARDS if card not in top))

    def shuffle(self, round_number, count, given):
        return self._deck, tuple(map(str, self._deck))


def poker_hand(hands, board, moves, game="holdem", **options):
    """The log of one hand, in which seat 0 has the button. Moves are like "0:30 1:call", and must end it."""
    holes, common, left = cards(hands), cards(board), moves.split()
    burnt = [card for card in ALL_CARDS if card not in holes + common]
    top = (*holes, burnt[0], *common[:3], burnt[1], *common[3:4], burnt[2], *common[4:])

    class Scripted(Player):
        def act(self, obs):
            seat, word = left.pop(0).split(":")
            assert int(seat) == obs.seat
            if word.isdigit():
                return obs.raise_to(int(word))
            return next(one for one in obs.legal if type(one).__name__.lower() == word)

    seats = len(holes) // (4 if game == "omaha" else 2)
    bots = [(f"seat{seat}", BotClass(Scripted)) for seat in range(seats)]
    with SeatFactory("none") as factory:
        log = play_match(factory, terms(game, seats, 1, options), bots, _Stacked(top), b"key", f"{hands} {moves}")
    assert not left and not log.faults
    return log


def review_of(name, logs):
    """Each log is a set of its own."""
    sets = [Met((log.id,), tuple([bot for bot in log.bots if bot != name]), len(log.rounds), 0) for log in logs]
    return review(name, sets, {log.id: log for log in logs}.__getitem__)


def duplicate(own, others, rounds, game="holdem", key=b"key", **options):
    """The review of the class `own`, and its logs by id, after one set with these other classes."""
    bots, logs = [("own", BotClass(own)), *((f"other{n}", BotClass(one)) for n, one in enumerate(others))], {}
    with SeatFactory("none") as factory:
        for turn in range(len(bots)):
            seated, played = bots[turn:] + bots[:turn], terms(game, len(bots), rounds, options, faults=10**6)
            logs[f"m{turn}"] = play_match(factory, played, seated, Deals(key), key + b"%d" % turn, f"m{turn}")
    met = Met(tuple(logs), tuple([name for name, _ in bots[1:]]), rounds, 0)
    return review("own", [met], logs.__getitem__), logs
