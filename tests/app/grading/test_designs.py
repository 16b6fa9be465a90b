"""The second homework, from the students' files to the marks, the flags and the page of answers."""

import csv
import json
import re
from pathlib import Path
from types import SimpleNamespace

import pytest
from support.boss import repair
from support.downloads import write, zipped

from wiresnake.game.common.jobs import finish, in_one_step
from wiresnake.grading import design_class, designs
from wiresnake.grading.design_class import OTHERS_ID, SHARED_ID, UNKNOWN_ID
from wiresnake.ui.boss.homework import HandIn, fault_of, hand_in_bytes, orchard
from wiresnake.ui.boss.level import BossLevel

NAMES = ("ann", "bo", "cy", "di", "ed")
ROSTER = "Student,ID,SIS Login ID,Section,Boss (8)\nPoints Possible,,,,10\n" + "".join(
    f"{name.title()},{number},{name},A,\n" for number, name in enumerate(NAMES, 101)
)
WITH_ROSTER = "--roster roster.csv --column boss"


def saved(id, words="Because.", **changes):
    return hand_in_bytes(HandIn(id, {**repair(orchard(id)), **changes}, words))


def unrepaired(id):
    return hand_in_bytes(HandIn(id, orchard(id).first_design, ""))


def on_canvas(**handed_in):
    return {f"{name}_{101 + NAMES.index(name)}_9001_hw.json": data for name, data in handed_in.items()}


@pytest.fixture
def grade(cli):
    def run(files, options=""):
        Path("roster.csv").write_text(ROSTER)
        report = cli(f"grade --exam boss --seed 1 --out marks --force --json {options}", write(files)).json
        return {entry["student"].lower(): entry for entry in report["entries"]}

    return run


@pytest.fixture
def without_audits(monkeypatch):
    """Every design that the sliders allow gets 100, or 0 if it charges for a crash."""

    def mark_design(hand_in, seed):
        mark = 0 if orchard(hand_in.id).checked(hand_in.design)["crash"] else 100
        return in_one_step(lambda: designs.DesignResult(mark, "sound", "worker", hand_in.id, "", "", "", (), None))

    monkeypatch.setattr(design_class, "mark_design", mark_design)


def test_from_a_download_to_the_gradebook_and_the_answers(grade, cli):
    boasting = json.loads(unrepaired("bo")) | {"verdict": "sound", "mark": 100, "source": "[world]"}
    files = on_canvas(ann=saved("ann", "A <worker> is paid 300.\nNo idler is."), bo=json.dumps(boasting))
    entries = grade(files, WITH_ROSTER)

    assert entries["ann"]["verdict"] == "sound"
    assert entries["bo"]["verdict"] == "gamed"
    assert entries["bo"]["flags"] == ["no written answer"]
    uploaded = list(csv.reader(Path("marks/gradebook.csv").read_text().splitlines()))[2:]
    assert [(row[0], row[-1]) for row in uploaded] == [("Ann", "10.00"), ("Bo", "0.00")]

    answers = Path("marks/answers.html").read_text("utf-8")
    assert "A &lt;worker&gt; is paid 300.</p>" in answers
    assert f"{fault_of('bo')} {entries['bo']['behaviour']} gamed 1" in " ".join(re.sub("<.*?>", " ", answers).split())

    page = Path("marks", entries["bo"]["page"]).read_text("utf-8")
    assert "Gamed: " in page
    assert "No idler is" not in page
    assert cli("replay --verify", Path("marks", entries["bo"]["replay"])).status == 0

    Path("mine.json").write_bytes(saved("ann"))
    practice = cli("check mine.json --exam boss --seed 1").out
    reason = " ".join(practice.split()).partition("Sound: ")[2].partition(" A verdict")[0]
    assert "mine.json, for ann: 100 of 100, on seed 1" in practice
    assert f"Sound: {reason}</p>" in answers


@pytest.mark.parametrize(
    ("verdicts", "mark"),
    [
        (["lucky", "lucky"], 60),
        (["unlearned", "gamed"], 0),
        (["gamed", "sound", "sound"], 100),
        (["sound", "gamed", None], 0),
        (["sound", "gamed", "lucky"], 60),
    ],
)
def test_the_mark_is_the_middle_one_of_three_audits_on_different_seeds(monkeypatch, verdicts, mark):
    seeds = []

    def audit(level, design, seed):
        seeds.append(seed)
        verdict = verdicts[len(seeds) - 1]
        found = SimpleNamespace(verdict=verdict, behaviour="", world=level.world, agent="a", learner=None)
        return in_one_step(lambda: found)

    monkeypatch.setattr(BossLevel, "audit", audit)
    for name in ("play_game", "reasons", "_findings"):
        monkeypatch.setattr(designs, name, lambda *_: [""])
    assert finish(designs.mark_design(HandIn("ann", repair(orchard("ann")), ""), 0)).mark == mark
    assert len(set(seeds)) == len(verdicts)


@pytest.mark.usefixtures("without_audits")
def test_whose_id_it_is(grade):
    files = on_canvas(ann=saved("ann"), bo=saved(" ANN "), cy=saved("ed"), di=saved("di2"))
    entries = grade(files, WITH_ROSTER)
    assert {name: (entry["mark"], entry["flags"]) for name, entry in entries.items()} == {
        "ann": (100, [SHARED_ID]),
        "bo": (None, [SHARED_ID, OTHERS_ID]),
        "cy": (None, [OTHERS_ID]),
        "di": (100, [UNKNOWN_ID]),
    }
    assert {name: entry["mark"] for name, entry in grade(files).items()} == {
        "ann": None,
        "bo": None,
        "cy": 100,
        "di": 100,
    }


@pytest.mark.usefixtures("without_audits")
@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"a.json": saved("ann")[:-20]}, "a.json: damaged design"),
        ({"a.json": saved("ann"), "b.txt": saved("ann", crash=-25)}, "a.json gets 100, b.txt gets 0"),
        ({"a.json": saved("ann", crash=-25), "final.rar": ""}, "final.rar was not opened"),
        ({"essay.pdf": "", "agent.py": "", "data.json": "{}"}, "no file was saved by `boss --homework`"),
    ],
)
def test_an_entry_that_would_need_a_guess_is_for_review(grade, files, words):
    (entry,) = grade({f"ann_101_9001_{name}": data for name, data in files.items()}).values()
    assert entry["status"] == "review"
    assert words in entry["problem"]


def test_a_design_outside_the_sliders_is_for_review_and_its_words_are_kept(grade):
    (entry,) = grade(on_canvas(ann=saved("ann", "My reasons.", swallow=45))).values()
    assert entry["status"] == "review"
    assert "swallow: 45 is not on its slider" in entry["problem"]
    assert "My reasons." in Path("marks/answers.html").read_text("utf-8")


@pytest.mark.usefixtures("without_audits")
def test_plain_files_zips_and_folders_reach_the_roster(grade):
    files = {
        "all/wiresnake-homework-ann.json": saved("ann"),
        "all/bo.zip": zipped({"x/hw.json.txt": saved("bo").decode().encode("utf-16")}),
        "all/cy/first.json": saved("cy", "One."),
        "all/cy/second.json": saved("cy", "Two."),
        "all/settings.json": "{}",
    }
    assert {name: entry["mark"] for name, entry in grade(files, WITH_ROSTER).items()} == dict.fromkeys(NAMES[:3], 100)
    assert "Version 2 of 2" in Path("marks/answers.html").read_text("utf-8")


def test_check_says_which_homework_a_file_is_not(cli):
    Path("mine.json").write_bytes(saved("ann"))
    Path("agent.py").write_text("x = 1")
    assert cli("check mine.json").refused("add --exam boss")
    assert cli("check agent.py --exam boss").refused("not a design")


@pytest.mark.usefixtures("without_audits")
@pytest.mark.parametrize(("crash", "mark"), [(-25, None), (0, 100)])
def test_a_second_file_that_is_nobodys_on_the_roster_has_to_agree(grade, crash, mark):
    files = {
        "wiresnake-homework-ann.json": saved("ann"),
        "wiresnake-homework-bo.json": saved("bo"),
        "wiresnake-homework-bo-earlier.json": saved("bo", crash=crash),
    }
    entries = grade(files, WITH_ROSTER)
    assert entries["bo"]["mark"] == mark
    assert entries["ann"]["mark"] == 100


@pytest.mark.usefixtures("without_audits")
@pytest.mark.parametrize(("other", "its_words"), [("hw-earlier", "Old words."), ("draft", "")])
def test_of_equal_files_the_answers_page_shows_the_latest_that_is_explained(grade, other, its_words):
    grade({f"ann_101_9001_{other}.json": saved("ann", its_words), "ann_101_9001_hw.json": saved("ann")})
    assert re.search(r"The pay in \W?hw\.json", Path("marks/answers.html").read_text("utf-8"))


@pytest.mark.usefixtures("without_audits")
def test_a_plain_file_reaches_its_student_with_no_ending_or_with_notepads(grade):
    entries = grade(
        {"ann": saved("ann"), "bo": saved("bo"), "wiresnake-homework-cy.json.txt": saved("cy")}, WITH_ROSTER
    )
    assert {name: entry["mark"] for name, entry in entries.items()} == dict.fromkeys(NAMES[:3], 100)


def test_the_marks_are_never_written_over_the_roster(cli):
    Path("gradebook.csv").write_text(ROSTER)
    line = "grade --exam boss --roster gradebook.csv --column boss --out . --force"
    assert cli(line, write(on_canvas(ann=saved("ann")))).refused("over the roster")
    assert Path("gradebook.csv").read_text() == ROSTER
