"""A folder for each author: their results, faults, output and a few replays, with nothing private to a rival."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from arena.botfiles.reading import EXECUTABLES
from arena.coach.document import Example
from arena.coach.material import Met, met_by, sample_of, sets_by_bot
from arena.coach.review import review
from arena.config.entrants import Excluded
from arena.course.points import Points
from arena.referee.log import Fault, Log, without_others_words
from arena.referee.seeds import derive
from arena.reports import leaderboard
from arena.reports import review as review_view
from arena.reports.checks import with_advice
from arena.reports.commentary import narrate
from arena.reports.export import as_json
from arena.reports.gradebook import GRADEBOOK
from arena.reports.grades import win_shares
from arena.reports.output.terminal import Column, plain_table
from arena.results.by_bot import Appearance, appearances_by_bot, by_opponent, faulty, notable_rounds
from arena.results.practice import open_sets, sets_to_review
from arena.results.standings import Standings
from arena.results.store import Store, StoredSet
from arena.runtime.faults import Cause, FaultKind, mistake
from arena.text import counted, listed, one_line, printable, shell_words, wrapped

GRADES = "grades.csv"
_MAX_PRINTED = 1_000_000
_MAX_FAULTS = 10
_MOST_REVIEWED = 10_000  # rounds
_DEVICES = re.compile(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\.|$)")
_FOR_THE_ORGANISER = re.compile(r"\. If it is a whole class's zip, [^.]*$")
_PRACTICE = (
    "Every bot is graded on the same deals, so those stay secret. The review, replays, printed output and fault "
    "messages here come from practice matches on other deals, which do not count."
)
_KINDS: dict[FaultKind, str] = {
    "error": "it raised an exception",
    "illegal": "its answer was not a legal action",
    "timeout": "it went over a time limit",
    "memory": "it went over the memory limit",
    "exit": "its process ended",
    "protocol": "what it sent could not be read",
}


def feedback_files(
    results: Store,
    standings: Standings,
    sets: list[StoredSet],
    points: Points | None,
    advance: Callable[[int], object],
) -> dict[str, bytes]:
    """The contents of each file, by path. Text has a byte-order mark, so that any editor shows suits and accents."""
    appearances = appearances_by_bot(standings, sets)
    shown = appearances_by_bot(standings, open_sets(results, standings.plan, sets))
    # A review uses every card of its sets, which a private contest's authors may not see.
    is_secret = standings.plan.private and not standings.plan.keys.same_deals
    to_review = sets_by_bot([] if is_secret else sets_to_review(results, standings.plan, sets))
    excluded = {one.name: one for one in standings.plan.excluded}
    authors = [*(row.name for row in standings.rows if not row.reference), *excluded]
    files, taken, shares = {}, {GRADES, GRADEBOOK}, win_shares(standings)
    for name in sorted(authors):
        folder = _folder_name(name, taken)
        if name in excluded:
            own = {"feedback.txt": _excluded(excluded[name])}
        else:
            own = _ranked(results, standings, appearances, shown[name], met_by(name, to_review.get(name, [])), name)
        heading = [f"Feedback for {one_line(name)}", leaderboard.heading(standings)[0], ""]
        if points and name in shares:
            heading += _score(points, shares[name])
        own["feedback.txt"] = "\n".join([*heading, own["feedback.txt"]])
        for path, text in own.items():
            files[f"{folder}/{path}"] = text.encode("utf-8" if path.endswith("json") else "utf-8-sig")
        advance(1)
    return files


def for_author(reason: str) -> str:
    """Why an upload cannot be read, without the advice about the organiser's config."""
    return _FOR_THE_ORGANISER.sub("", reason)


def is_program(results: Store, standings: Standings, name: str) -> bool:
    return EXECUTABLES in results.bot_files(next(one.digest for one in standings.plan.entrants if one.name == name))


def _folder_name(name: str, taken: set[str]) -> str:
    """A unique folder name that is valid on every file system, and as close to `name` as possible."""
    plain = re.sub(r'[\\/:*?"<>|]|^[. -]|[. ]$', "_", one_line(name).encode()[:150].decode(errors="ignore"))
    plain = f"_{plain}" if _DEVICES.match(plain) else plain
    folder, number = plain, 1
    while (key := unicodedata.normalize("NFKC", folder).casefold()) in taken:
        number += 1
        folder = f"{plain}-{number}"
    taken.add(key)
    return folder


def _score(points: Points, share: float) -> list[str]:
    return [
        f"Points: {points.of(share):.10g} of {points.most:.10g}, for a win share of {share:.2%} (a draw counts half).",
        "That is before any change by your teacher, such as for late work.",
        "",
    ]


def _excluded(one: Excluded) -> str:
    advice = "Fix that, test it with `arena check YOUR_FILE`, and hand it in again."
    if one.excused:
        advice = "This may not be your mistake. It has no score yet, and is marked for your teacher to look at."
    reason = wrapped(for_author(one.reason), 100, "  ")
    return "\n".join(["Your bot could not take part:", "", *reason, "", advice, ""])


def _labels(standings: Standings, name: str) -> dict[str, str]:
    """What an author's feedback calls each bot. Classmates get numbers that say nothing of their names or ranks."""
    plan = standings.plan
    others = [] if plan.references else [one.name for one in plan.entrants if one.name != name]
    others.sort(key=lambda other: derive(plan.keys.deals, "classmates", name, other))
    labels = {other: f"classmate {number}" for number, other in enumerate(others, 1)}
    return {one: labels.get(one, one) for one in (name, *plan.references, *others)}


def _ranked(
    results: Store,
    standings: Standings,
    appearances: dict[str, list[Appearance]],
    own: list[Appearance],
    to_review: list[Met],
    name: str,
) -> dict[str, str]:
    """`own` are the matches of which the author may see more than totals."""
    faults: list[tuple[Appearance, Fault]] = []
    printed, room, labels = [], _MAX_PRINTED, _labels(standings, name)
    own = [one._replace(names=tuple([labels[other] for other in one.names])) for one in own]
    for appearance in own:
        log = results.log(appearance.match.id)
        faults += [(appearance, fault) for fault in log.faults if fault.seat in appearance.seats]
        for seat in appearance.seats:
            if (text := log.output[seat]) and room > 0:
                where = f"Match {log.id}, seat {seat}" if log.teams else f"Match {log.id}"
                printed.append(f"=== {where}, against {_others(appearance)} ===\n{printable(text)}\n")
                room -= len(text)

    if room <= 0:
        printed.append("[The rest was left out.]\n")
    files = {"printed.txt": "".join(printed)} if printed else {}
    found = review(name, sample_of(to_review, _MOST_REVIEWED), results.log, labels=labels) if to_review else None
    findings = found.findings if found else []
    rounds = {f"finding-{number}": one.examples[0] for number, one in enumerate(findings, 1)}
    if not (found and found.names_a_decision):
        for title, notable in zip(("best-round", "worst-round"), notable_rounds(own, results.log), strict=True):
            for appearance, number, _ in notable[:1]:
                rounds[title] = Example(appearance.match.id, number, appearance.seat, None)
    for appearance, fault in faults[:1]:
        rounds["first-fault"] = Example(appearance.match.id, fault.round, fault.seat, None)
    hints, program = [], is_program(results, standings, name)
    bot = "YOUR_FOLDER --diff" if program else "YOUR_FILE"
    for title, example in rounds.items():
        log = results.log(example.match)
        log = replace(log, bots=[labels[other] for other in log.bots])
        files[f"replays/{title}.txt"] = "\n".join([*narrate(log, example.round, example.seat), ""])
        if standings.plan.references and title != "best-round":  # a log shows all hands, so only against references
            seats = [seat for seat, other in enumerate(log.bots) if other == log.bots[example.seat]]
            files[f"replays/{title}.json"] = as_json(_only_of(log, seats))
            place = f"--seat {example.seat} --round {example.round}"
            place += "" if program or example.turn is None else f" --turn {example.turn}"
            game = f" {shell_words(['--game', log.game_file.name])}" if log.game_file else ""
            hints.append(f"  arena debug replays/{title}.json --bot {bot} {place}{game}")

    def where_to_look(example: Example) -> list[str]:
        return [f"See replays/{title}.txt" for title, one in rounds.items() if one == example][:1]

    if found:
        files["review.txt"] = "\n".join([*review_view.lines(found, where_to_look, with_rounds=False), ""])

    lines = list(_results(standings, appearances, name, labels))
    if findings:
        lines += ["", "What costs it most (review.txt has more):", ""]
        lines += review_view.finding_lines(findings, where_to_look, with_rounds=False)
        lines.pop()
    if standings.plan.keys.same_deals:
        lines += [*_graded_faults(results, faulty(appearances[name])), *_practice(own, faults, appearances[name])]
    else:
        lines += [*_fault_count(len(faults), faulty(own)), *_mistakes(faults)]
    for note in standings.plan.notes.get(name, ()):
        lines += ["", *wrapped(f"Note: {one_line(note).removesuffix('.')}.", 100)]
    if files:
        lines += ["", f"Beside this file: {listed(files)}."]
    if hints:
        purpose = "To see what a new version does differently" if program else "To stop your bot in a debugger"
        lines += ["", f"{purpose} there:", *hints]
    return {"feedback.txt": "\n".join([*lines, ""])} | files


def _results(
    standings: Standings, appearances: dict[str, list[Appearance]], name: str, labels: dict[str, str]
) -> Iterator[str]:
    place = list(appearances).index(name)
    columns, rows = leaderboard.table(standings, [standings.rows[place]])
    facts = [[column.title, text] for column, text in zip(columns, rows[0], strict=True) if column.title != "Bot"]
    facts[0][1] += f" of {len(standings.rows):,}"
    if standings.plan.references:
        facts[0][1] += ", reference bots included"
    yield from plain_table([Column("", "left")] * 2, facts)[1:]
    yield "Range is the ranks that it may really deserve, and ± is a 95% interval."

    wins, draws, _ = standings.pairs
    places = {other: number for number, other in enumerate(appearances)}
    outcomes = []
    met = by_opponent(appearances, name)
    for other in met if standings.plan.references else filter(met.__contains__, labels):
        counts = wins[place, places[other]], draws[place, places[other]], wins[places[other], place]
        outcomes.append([labels[other], *(f"{count:,}" for count in counts)])
    yield from ("", *plain_table([Column("Against", "left"), *map(Column, ("Won", "Drawn", "Lost"))], outcomes))


def _fault_count(faults: int, troubled: list[Appearance]) -> Iterator[str]:
    if not faults:
        yield from ("", "It had no faults.")
        return
    yield ""
    yield f"It had {counted(faults, 'fault')}, in {counted(len(troubled), 'match', 'matches')}."
    yield "A fault loses its round."
    if forfeits := sum(one.forfeited for one in troubled):
        yield f"It forfeited {counted(forfeits, 'match', 'matches')}, and a forfeit loses every round of its set."


def _graded_faults(results: Store, troubled: list[Appearance]) -> Iterator[str]:
    """Only their kinds. A bot chooses the message, the line and the round of a fault, so each could spell cards."""
    kinds = Counter(
        fault.kind for one in troubled for fault in results.log(one.match.id).faults if fault.seat in one.seats
    )
    yield from _fault_count(kinds.total(), troubled)
    yield from (f"  {kind}, {counted(count, 'time')}: {_KINDS[kind]}." for kind, count in kinds.most_common())


def _practice(own: list[Appearance], faults: list[tuple[Appearance, Fault]], graded: list[Appearance]) -> Iterator[str]:
    if not own:
        yield from ("", "There are no replays, because its practice matches have not been played yet.")
        return
    yield from ("", *wrapped(_PRACTICE, 100))
    if faults or faulty(graded):
        rounds = counted(sum(one.match.rounds for one in own), "round")
        found = counted(len(faults), "fault") if faults else "no fault. `arena check YOUR_FILE` may find one"
        yield f"In {rounds} of practice it had {found}."
    yield from _mistakes(faults)


def _mistakes(faults: list[tuple[Appearance, Fault]]) -> Iterator[str]:
    alike = defaultdict(list)
    for appearance, fault in faults:
        key = mistake(fault.kind, fault.cause) if fault.cause else (fault.kind, fault.traceback)
        alike[key].append((appearance, fault))
    for group in sorted(alike.values(), key=len, reverse=True)[:_MAX_FAULTS]:
        (appearance, fault), count = group[0], len(group)
        yield ""
        yield f"{fault.kind}, {counted(count, 'time')}; first in round {fault.round} against {_others(appearance)}:"
        yield from wrapped(with_advice(fault.kind, fault.cause or Cause(fault.message)), 100, "  ")
        yield from (f"  | {line}" for line in printable(fault.traceback).splitlines())


def _only_of(log: Log, seats: list[int]) -> Log:
    seeds = [seed if seat in seats else "" for seat, seed in enumerate(log.seeds)]
    return replace(without_others_words(log, seats), seeds=seeds)


def _others(appearance: Appearance) -> str:
    return one_line(listed(appearance.others))
