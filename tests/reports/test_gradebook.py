"""From a course site's download to its gradebook."""

from pathlib import Path

import pytest

from benchmarks.course_sites import DEADLINE, SITES, canvas, gradescope, moodle, odd_work, pupils, read_csv, unaccounted
from tests.support.tables import bot_source

POINTS = {0.3: 0, 0.6: 10}
ODD = len(odd_work(0))


def config(arena, download, **keys):
    usual = {"against": "bots/gofish/random.py", "roster": "roster.csv", "points": POINTS, "deadline": DEADLINE}
    return arena.config(bots=download, **usual | keys)


@pytest.mark.slow
@pytest.mark.parametrize("site", SITES)
def test_every_student_is_accounted_for(arena, site):
    class_ = pupils(ODD + 2, ODD)
    path = config(arena, SITES[site](Path(), class_))
    before = Path("roster.csv").read_bytes()
    document = arena.json("grade", path, "--out", "feedback")
    assert unaccounted(Path("feedback"), class_) == []
    assert len(document["late"]) == (0 if site == "GitHub Classroom" else 2)
    assert (len(document["nothing"] + document["only_text"]), document["unmatched"]) == (2, {})
    book = Path("feedback/gradebook.csv").read_text("utf-8-sig")
    assert "random" not in book and "李" in book and ",=" not in book and "\n=" not in book
    assert Path("roster.csv").read_bytes() == before
    assert "Played 0 matches" in arena("run", path).output


def test_canvas_gets_one_assignment_back_and_an_existing_one_only_by_its_title(arena):
    download = canvas(Path(), pupils(3, 0)[:1])
    arena.write("roster.csv", Path("roster.csv").read_text() + '"-Absent, Al",7,,al,CS1,1,2,3\n')
    said = arena("grade", config(arena, download, points={0: 7.5, 1: 7.5}), "--out", "feedback").output
    assert "Handed in nothing, and left blank (1):\n  -Absent, Al (7)\n" in said and "a new assignment 'small'" in said
    rows = ['"O\'Neil-Díaz, Zoë",500,005009,user-0,CS1,7.5', '"\'-Absent, Al",7,,al,CS1,']
    header = "Student,ID,SIS User ID,SIS Login ID,Section,"
    assert lines() == [header + "small", "    Points Possible,,,,,7.5", *rows]
    said = arena("grade", config(arena, download, points={0: 7.5, 1: 7.5}, title="bot"), "--out", "feedback").output
    assert "That is out of 10, but `points` goes up to 7.5." in said
    assert lines() == [header + "Bot (42)", "    Points Possible,,,,,10", *rows]


def lines():
    return Path("feedback/gradebook.csv").read_text("utf-8-sig").splitlines()


def test_moodle_gets_what_its_import_needs_and_no_feedback_to_erase(arena):
    download = moodle(Path(), pupils(1, 0))
    assert "Moodle takes 10 at most" in arena.error(
        "grade", config(arena, download, points={0: 0, 1: 20}), "--out", "x"
    )
    arena("grade", config(arena, download, points=None), "--out", "feedback")
    (row,) = read_csv(Path("feedback/gradebook.csv"))
    (share,) = (one["win_share"] for one in read_csv(Path("feedback/grades.csv")) if one["student_id"] == "500")
    assert list(row) == ["Identifier", "Full name", "Email address", "Status", "Last modified (grade)", "Grade"]
    assert (row["Identifier"], row["Last modified (grade)"]) == ("Participant 500", "-")
    assert float(row["Grade"]) == round(10 * float(share), 2)


def test_without_a_roster_gradescopes_folders_keep_their_names_and_gain_their_students(arena):
    arena("grade", config(arena, gradescope(Path(), pupils(9, 0)[6:]), roster=None), "--out", "feedback")
    rows = {row["name"]: (row["student"], row["student_id"]) for row in read_csv(Path("feedback/grades.csv"))}
    assert rows == {
        "random": ("", ""),
        "submission_7006": ("First6 Last6", "005069"),
        "submission_7007": ("First7 Last7 & First8 Last8", "005079 & 005089"),
    }
    assert not Path("feedback/gradebook.csv").exists()


def test_a_roster_that_fits_few_uploads_is_doubted(arena):
    download = canvas(Path(), pupils(3, 0))
    arena.write("roster.csv", "Student,ID,Section\nOne,500,A\n")
    said = arena("grade", config(arena, download), "--out", "feedback").output
    assert "only 1 of 3 uploads match a student in roster.csv" in said and "李明_501 matches nobody" in said


def test_nothing_is_written_over_the_roster(arena):
    download = canvas(Path(), pupils(1, 0))
    arena("grade", config(arena, download), "--out", "feedback")
    again = config(arena, download, roster="feedback/gradebook.csv")
    assert "is the roster, and would be replaced" in arena.error("grade", again, "--out", "feedback")
    Path("roster.csv").rename("gradebook.csv")
    assert "is in the way" in arena.error("grade", config(arena, download, roster="gradebook.csv"), "--out", ".")


def test_grading_a_results_folder_keeps_the_gradebook_and_says_what_it_lacks(arena):
    arena("grade", config(arena, canvas(Path(), pupils(1, 0))), "--out", "feedback")
    before = lines()
    assert "gradebook.csv would be lost" in arena.error("grade", "out", "--out", "feedback")
    assert lines() == before
    assert "holds no `roster` or `points`" in arena("grade", "out", "--out", "other").stderr


@pytest.mark.parametrize(("sis_id", "students"), [("", "1 student,"), ("0042", "2 students,")])
def test_canvass_test_student_is_neither_counted_nor_missed(arena, sis_id, students):
    download = canvas(Path(), pupils(1, 0))
    arena.write("roster.csv", Path("roster.csv").read_text() + f'"Student, Test",7,{sis_id},8f0c1e,CS1,,,\n')
    said = arena("grade", config(arena, download), "--out", "feedback").output
    assert f"It grades 1 of {students}" in said and ("Handed in nothing" in said) == bool(sis_id)


def test_a_teacher_can_try_the_whole_way_as_canvass_test_student(arena):
    arena.write("class/studenttest_7_1_bot.py", bot_source())
    arena.write("roster.csv", 'Student,ID,Section\n"Student, Test",7,A\n')
    arena("grade", config(arena, "class", points={0: 3, 1: 3}), "--out", "feedback")
    assert lines()[-1] == '"Student, Test",7,A,3'


def test_feedback_gives_the_points_that_the_spreadsheet_has(arena):
    arena.write("class/ann.py", bot_source())
    arena.write("class/bob.py", "not a bot")
    arena("grade", config(arena, "class", roster=None, points={0: 2, 1: 10}), "--out", "feedback")
    points = {row["name"]: row["points"] for row in read_csv(Path("feedback/grades.csv"))}
    for name in ("ann", "bob"):
        assert f"Points: {points[name]} of 10," in Path("feedback", name, "feedback.txt").read_text("utf-8")
    arena("grade", config(arena, "class", roster=None, points=None), "--out", "feedback")
    assert "Points" not in Path("feedback/ann/feedback.txt").read_text("utf-8")


def test_feedback_has_no_advice_about_the_teachers_config(arena):
    for path in ("ann.py", "bob/old/bot.py", "bob/new/bot.py"):
        arena.write(f"class/{path}", bot_source())
    arena("grade", config(arena, "class", roster=None), "--out", "feedback")
    said = Path("feedback/bob/feedback.txt").read_text("utf-8")
    assert "it has code in new/ and in old/" in said and "`bots`" not in said


def test_names_with_commas_can_be_told_apart_in_a_sentence(arena):
    for name in ("Hopper, Grace", "Knuth, Don", "Turing, Alan"):
        arena.write(f"class/{name}.py", bot_source())
    said = arena("run", config(arena, "class", roster=None)).stdout
    assert "Hopper, Grace; Knuth, Don; and Turing, Alan are identical files." in said


def test_a_corrected_upload_beside_the_first_is_told_from_a_clash_of_names(arena):
    arena.write("class/hoppergrace_7_1_bot.py", bot_source())
    arena.write("late/hoppergrace_LATE_7_2_bot.py", bot_source())
    arena.write("class/knuthdon_8_3_bot.py", bot_source())
    arena.write("roster.csv", 'Student,ID,Section\n"Hopper, Grace",7,A\n"Knuth, Don",8,A\n')
    said = arena("grade", config(arena, ["class", "late"]), "--out", "feedback").stdout
    assert "are from the same student; keep only the one to grade" in said
