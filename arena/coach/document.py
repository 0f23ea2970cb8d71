"""A review, as plain data. Payoffs are per round, in the game's unit, and intervals are 95%."""

from msgspec import Struct


class Example(Struct, frozen=True):
    match: str
    round: int
    seat: int
    turn: int | None


class Finding(Struct, frozen=True):
    text: str
    cost: float
    low: float
    high: float
    times: int
    where: dict[str, str]
    examples: list[Example]


class Habit(Struct, frozen=True):
    """`share` is `times / chances`, or None with no chances."""

    title: str
    meaning: str
    share: float | None
    times: int
    chances: int
    opponents_share: float | None
    opponents_times: int
    opponents_chances: int
    examples: list[Example]


class Winnings(Struct, frozen=True):
    """As they were played, in some of the bot's rounds."""

    name: str
    rounds: int
    mean: float
    low: float | None
    high: float | None
    examples: list[Example]
    """Its worst round, and then its best."""


class StartingHand(Struct, frozen=True):
    hand: str
    actions: dict[str, int]
    """How often each was its first."""
    examples: list[Example]


class Review(Struct, frozen=True):
    bot: str
    game: str
    heading: str
    unit: str
    rate: str
    """The unit in which players quote a mean payoff, which is `factor` times the payoff per round."""
    factor: float
    rounds: int
    mean: float
    low: float | None
    high: float | None
    opponents_mean: float | None
    """None where they lose just what it wins."""
    faults: int
    """The rounds that it lost by a fault or a forfeit."""
    fault_examples: list[Example]
    findings: list[Finding]
    left_out: list[str]
    """The opponents that it beats easily. What it does against them adds next to nothing to the costs."""
    habits: dict[str, Habit]
    by: dict[str, list[Winnings]]
    starting_hands: list[list[StartingHand]]

    @property
    def names_a_decision(self) -> bool:
        """Then it says more than the bot's best and worst rounds do."""
        return any(finding.where.get("mistake") != "fault" for finding in self.findings)

    @property
    def examples(self) -> list[Example]:
        """All of them, the most telling first."""
        rows = [row for table in self.by.values() for row in table]
        cells = [cell for row in self.starting_hands for cell in row]
        parts: list[Finding | Habit | Winnings | StartingHand] = [*self.findings, *self.habits.values(), *rows, *cells]
        firsts = [finding.examples[0] for finding in self.findings if finding.examples]
        return [*firsts, *self.fault_examples, *(example for part in parts for example in part.examples)]
