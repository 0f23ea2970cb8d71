"""From a course site's download to its gradebook."""

from pathlib import Path

import pytest

from arena.config.config_file import read_config
from arena.reports.gradebook import Gradebook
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
    assert len(document["late"]) == (0 if site == "Repositories" else 2)
    assert (len(document["nothing"] + document["only_text"]), document["unmatched"]) == (2, {})
    book = Path("feedback/gradebook.csv").read_text("utf-8-sig")
    assert "random" not in book and "李" in book and ",=" not in book and "\n=" not in book
    assert Path("roster.csv").read_bytes() == before
    assert "Played 0 matches" in arena("run", path).output


def test_canvas_gets_one_assignment_back_new_or_existing(arena):
    download = canvas(Path(), pupils(3, 0)[:1])
    arena.write("roster.csv", Path("roster.csv").read_text() + '"-Absent, Al",7,,al,CS1,1,2,3\n')
    said = arena("grade", config(arena, download, points={0: 7.5, 1: 7.5}), "--out", "feedback").output
    assert "Handed in nothing, and left blank (1):\n  -Absent, Al (7)\n" in said and "a new assignment 'small'" in said
    rows = ['"O\'Neil-Díaz, Zoë",500,005009,user-0,CS1,7.5']
    header = "Student,ID,SIS User ID,SIS Login ID,Section,"
    assert lines() == [header + "small", "    Points Possible,,,,,7.5", *rows]
    said = arena("grade", config(arena, download, points={0: 7.5, 1: 7.5}, title="bot"), "--out", "feedback").output
    assert "That is out of 10, but `points` goes up to 7.5." in said
    assert lines() == [header + "Bot (42)", "    Points Possible,,,,,10", *rows]


def lines():
    return Path("feedback/gradebook.csv").read_text("utf-8-sig").splitlines()


def test_moodle_gets_what_its_import_needs_and_no_feedback_to_erase(arena):
    download = moodle(Path(), pupils(1, 0))
    assert "points go up to 20, but 'Grade' is out of 10" in arena.error(
        "grade", config(arena, download, points={0: 0, 1: 20}), "--out", "x"
    )
    arena("grade", config(arena, download, points={0: 0, 1: 10}), "--out", "feedback")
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


def graded(arena, uploads, cells=("",), column="hw3 (42)", **keys):
    """What `arena grade` says of a Canvas class in which every score is 7. Its students are A Roe, B Roe and so on."""
    for name in uploads:
        arena.write(f"class/{name}", bot_source(f"return obs.legal[0]  # {name}"))
    rows = [f'"Roe, {"ABCDEF"[place]}",{place + 1},S,{cell}' for place, cell in enumerate(cells)]
    arena.write("roster.csv", "\n".join([f"Student,ID,Section,{column}", "Points Possible,,,10", *rows]))
    path = config(arena, "class", **{"path": "hw3.yaml", "points": {0: 7, 1: 7}} | keys)
    return " ".join(arena("grade", path, "--out", "feedback", status=None).output.split())


def test_an_import_erases_no_grade_and_an_excused_student_stays_excused(arena):
    uploads = ["roea_1_91_bot.py", "roeb_2_92_bot.py", "roec_3_93_bot.py"]
    said = graded(arena, uploads, ["EX", "7.00", "4.50", "EX", "9", ""])
    assert lines()[2:] == ['"Roe, B",2,S,7', '"Roe, C",3,S,7']
    assert "left so (2): Roe, A (1) Roe, D (4)" in said and "replaces (1): Roe, C (3): 4.50 becomes 7" in said


def test_moodles_gradebook_gets_no_blank_cell_and_its_scale_is_for_the_teacher_to_check(arena):
    arena.write("class/Jo Roe_4_assignsubmission_file/bot.py", bot_source())
    arena.write("roster.csv", "First name,Last name,Email address,Bot (Real)\nJo,Roe,a@x.org,-\n-Al,Doe,b@x.org,9\n")
    said = arena("grade", config(arena, "class", points={0: 7, 1: 7}), "--out", "feedback").output
    assert lines()[1:] == ["Jo,Roe,a@x.org,7"] and "check that it is 7 on the site" in said


def test_the_configs_name_finds_an_existing_assignment(arena):
    assert "under 'hw3 (42)'" in graded(arena, ["roea_1_91_bot.py"])
    assert lines()[:2] == ["Student,ID,Section,hw3 (42)", "    Points Possible,,,10"]
    assert Gradebook(read_config(config(arena, "class", path="hw3.yaml", points=None))).most == 10


def test_points_above_an_existing_assignments_maximum_are_refused_before_any_match(arena):
    said = graded(arena, ["roea_1_91_bot.py"], points={0: 0, 1: 100})
    assert "points go up to 100, but 'hw3 (42)' is out of 10" in said and not Path("out").exists()


@pytest.mark.parametrize(
    ("title", "column", "written"),
    [
        ("Cup Final Score", "hw3 (42)", "Cup Final-Score"),
        ("Override Grade", "hw3 (42)", "Override-Grade"),
        ("Cup Final Score", "Cup Final Score (42)", "Cup Final-Score (42)"),
        ("Cup Final Score", "Cup Final-Score (42)", "Cup Final-Score (42)"),
        ("Cup (42)", "hw3 (42)", "Cup 42"),
        ("Cup (2026)", "Cup 2026 (42)", "Cup 2026 (42)"),
        ("Cup (2026)", "Cup (2026) (42)", "Cup (2026) (42)"),
        ("ID", "hw3 (42)", "ID points"),
    ],
)
def test_canvas_gets_a_title_that_it_imports_as_the_right_assignment(arena, title, column, written):
    graded(arena, ["roea_1_91_bot.py"], column=column, title=title)
    assert lines()[0] == f"Student,ID,Section,{written}"


def test_a_canvas_group_is_graded_through_the_member_whose_id_it_has(arena):
    said = graded(arena, ["team_7_1_91_bot.py", "croe_3_92_bot.py"], ["", "", ""])
    assert lines()[2:] == ['"Roe, A",1,S,7', '"Roe, C",3,S,7']
    assert "when Canvas imports it (1): Roe, A: team_7" in said and "handed in nothing (1): Roe, B (2)" in said


def test_groups_are_refused_for_a_new_assignment_where_partners_would_get_nothing(arena):
    assert "give that assignment's name as `title`" in graded(arena, ["team_7_1_91_bot.py"], ["", ""], title="Cup")


def test_a_student_whose_attempt_is_unclear_has_neither_a_zero_nor_a_place_among_the_absent(arena):
    said = graded(arena, ["roea_1_91_bot-2.py", "roea_1_92_bot-1.py", "roeb_2_93_bot.py"], ["", ""])
    assert lines()[2:] == ['"Roe, B",2,S,7']
    assert "which of bot-2.py and bot-1.py" in said and "Handed in nothing" not in said


def test_a_correction_in_a_second_folder_is_graded(arena):
    arena.write("class/hoppergrace_7_1_bot.py", "not a bot")
    arena.write("late/hoppergrace_LATE_7_2_bot.py", bot_source())
    arena.write("roster.csv", 'Student,ID,Section\n"Hopper, Grace",7,A\n')
    arena("grade", config(arena, ["class", "late"]), "--out", "feedback")
    (row,) = (row for row in read_csv(Path("feedback/grades.csv")) if row["student"])
    assert (row["excluded"], row["late"], lines()[-1]) == ("", "yes", f'"Hopper, Grace",7,A,{row["points"]}')


def test_a_group_whose_id_is_an_excused_members_is_left_to_the_teacher(arena):
    said = graded(arena, ["team_7_1_91_bot.py", "croe_3_92_bot.py"], ["EX", "", ""])
    assert "the id of an excused member" in said and "when Canvas imports it" not in said


def test_a_browsers_numbered_copy_is_not_passed_over_for_the_older_file(arena):
    said = graded(arena, ["roea_1_91_bot.py", "roea_1_92_bot (1).py", "roeb_2_93_bot.py"], ["", ""])
    assert lines()[2:] == ['"Roe, B",2,S,7'] and "which of bot.py and bot (1).py" in said
