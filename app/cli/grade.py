"""The command that marks a class."""

import os
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from cyclopts import Parameter

from wiresnake.cli.arguments import ANY_WORLD, AsJson, Force, Training, WholeOrNone, WorldOptions
from wiresnake.cli.output import emit, progress, result_folder, show_page, warn, write_files
from wiresnake.core.blocks import Heading, Text
from wiresnake.core.wording import count
from wiresnake.game.common.errors import InputError, check_number, check_seed, check_whole
from wiresnake.game.common.files import check_target

if TYPE_CHECKING:
    from wiresnake.grading.assessments import Assessment
    from wiresnake.grading.exam.marking import Exam
    from wiresnake.grading.gradebook.book import Gradebook
    from wiresnake.grading.gradebook.roster import Roster
    from wiresnake.grading.intake.submission import Submission

ExamSeed = Annotated[WholeOrNone, Parameter(help="The same seed gives the same marks. Default: a new one.")]
TIME_LIMIT = 30  # Seconds.
_MANY = 10  # With more submissions than this, the compiled rules are worth their loading time.


def exam_seed(seed: int | None) -> int:
    return int.from_bytes(os.urandom(6)) if seed is None else check_seed(seed)


def is_boss(exam: str | None) -> bool:
    """Whether the value of `--exam` is "boss", the homework in which students design a reward."""
    return exam is not None and exam.strip().casefold() == "boss"


def draw_exam(source: str, seed: int, compiled: bool = False) -> "Exam":
    """Load the exam `source`, and generate its games from `seed`.

    For a custom exam, it warns of any worlds in which the unedited starter agent gets full marks.
    """
    from wiresnake.grading.exam.exam_file import is_standard, load_exam
    from wiresnake.grading.exam.marking import Exam

    exam = Exam(load_exam(source), seed, compiled)
    if not is_standard(source) and (warning := exam.starter_warning()):
        warn(f"{source}: {warning}")
    return exam


def grade(
    path: Annotated[
        Path, Parameter(help="A zip or folder from Canvas, Moodle or Blackboard, or a file or folder each.")
    ],
    /,
    *,
    exam: Annotated[
        str | None, Parameter(help="standard, boss, or a TOML file. With none, ranks by true value.")
    ] = None,
    roster: Annotated[Path | None, Parameter(help="The platform's gradebook export or worksheet, to fill in.")] = None,
    column: Annotated[str | None, Parameter(help="The assignment's name, on a Canvas or Blackboard roster.")] = None,
    replace_marks: Annotated[
        bool, Parameter(help="Change marks that the roster holds already.", show_default=False)
    ] = False,
    out_of: Annotated[float | None, Parameter(help="The points for full marks. Default: the roster's, or 100.")] = None,
    episodes: Annotated[WholeOrNone, Parameter(help="Games for each entry, with no exam. Default: 100.")] = None,
    time_limit: Annotated[
        float, Parameter(help="Seconds for each entry, training and all games included.")
    ] = TIME_LIMIT,
    out: Annotated[Path | None, Parameter(help="For the marks and the replays. Default: wiresnake-grades.")] = None,
    train: Training = None,
    where: WorldOptions = ANY_WORLD,
    seed: ExamSeed = None,
    force: Force = False,
    json: AsJson = False,
) -> None:
    """Mark a class's homework. Each agent runs confined to a scratch folder, as far as this system allows."""
    from wiresnake.grading.assessments import ByExam, ByTournament
    from wiresnake.grading.design_class import DESIGNS, ByAudit
    from wiresnake.grading.gradebook import book, results
    from wiresnake.grading.intake.students import AGENTS, take_in
    from wiresnake.grading.intake.submission import python_stem
    from wiresnake.grading.tournament import Tournament

    if exam is not None and (episodes, train, where) != (None, None, ANY_WORLD):
        raise InputError("an exam sets its own worlds and games: leave out --episodes, --train and the world's options")
    if exam is None and (roster, out_of) != (None, None):
        raise InputError("only an exam gives marks for --roster and --out-of: add --exam standard")
    if roster is None and (column is not None or replace_marks):
        raise InputError("--column and --replace-marks are about the roster: add --roster FILE")
    if is_boss(exam) and time_limit != TIME_LIMIT:
        raise InputError("the second homework runs no student's code, so it has no --time-limit")

    seed = exam_seed(seed)
    games = check_whole("episodes", 100 if episodes is None else episodes, 1, 100_000)
    check_number("time limit", time_limit, 0.1, 86_400)

    with take_in(path, DESIGNS if is_boss(exam) else AGENTS) as (submissions, unclaimed):
        sheet = _read_roster(roster, column, submissions) if roster else None
        scale = _scale(out_of, sheet)
        assessment: Assessment
        if exam is None:
            assessment = ByTournament(Tournament(where.to_world(), games, seed, train), time_limit)
        elif is_boss(exam):
            assessment = ByAudit(seed)
        else:
            assessment = ByExam(exam, draw_exam(exam, seed, compiled=len(submissions) > _MANY), time_limit)

        if out and roster and any(map(roster.samefile, results.earlier_files(out))):
            raise InputError(f"the marks would be written over the roster, {roster}. Choose another --out")
        if out and not force and results.earlier_files(out):
            raise InputError(
                f"{out} already exists, with the results of an earlier run. Choose another --out,"
                " or add --force to delete that run's sheets, students' pages and replays"
            )
        out = result_folder(out, "wiresnake-grades", results.SHEETS, force)
        for earlier in results.earlier_files(out):
            check_target(earlier, force)

        hidden = [path.parent if python_stem(path.name) else path, out, *filter(None, [roster])]
        with progress(f"Grading {count(len(submissions), 'student')}") as report:
            entries = assessment.grade(submissions, hidden, report)

    entries = assessment.cross_check(entries, submissions, sheet)
    if sheet:
        gradebook = book.from_roster(entries, submissions, sheet, scale, replace_marks)
    else:
        gradebook = book.without_roster(entries, submissions)
    rows, files = results.rows_and_files(gradebook, None if exam is None else scale)
    files |= assessment.files(gradebook.entries)

    try:
        _write_results(out, files, force)
    finally:  # The marks are shown even if they could not be kept.
        if json:
            facts = {"seed": seed, "out": str(out), "unclaimed": unclaimed, **assessment.facts()}
            emit({**facts, **({} if exam is None else _roster_facts(gradebook, scale)), "entries": rows})
        else:
            _show_marks(assessment, gradebook, unclaimed, seed)

    if not json:
        written = ", ".join(dict.fromkeys(name.partition("/")[0] for name in files))
        where_and_how = f"In {out}: {written}. To repeat this run, add --seed {seed}."
        lines = assessment.safety, where_and_how, "" if exam is None else gradebook.note
        show_page(tuple(Text(line, "dim") for line in lines if line))
    _warn_of_what_is_left(gradebook)


def _read_roster(path: Path, column: str | None, submissions: "list[Submission]") -> "Roster":
    from wiresnake.grading.gradebook.roster import Roster

    roster = Roster(path, column)
    others = {each.platform.partition(" ")[0] for each in submissions} - {"", roster.platform}
    if others:
        raise InputError(f"{path} is from {roster.platform}, but the students' files are named as by {min(others)}")
    return roster


def _scale(out_of: float | None, roster: "Roster | None") -> float:
    """The points that full marks are worth: `out_of`, or else the roster's maximum, or else 100.

    Raises InputError if `out_of` exceeds the roster's maximum, since the learning platform would drop marks.
    """
    if out_of is None:
        return roster.out_of if roster else 100.0
    if roster and out_of > roster.out_of:
        raise InputError(f"--out-of {out_of:g} is more than the {roster.out_of:g} points that the roster allows")
    return check_number("--out-of", out_of, 0.1, 100_000)


def _write_results(out: Path, files: dict[str, bytes], force: bool) -> None:
    from wiresnake.grading.gradebook.results import earlier_files

    for earlier in earlier_files(out):  # Delete first: on a case-insensitive disk, an old file may be a new one.
        if force and earlier.relative_to(out).as_posix() not in files:
            earlier.unlink()
    write_files(out, files, force)


def _roster_facts(gradebook: "Gradebook", scale: float) -> dict[str, Any]:
    return {
        "out_of": scale,
        "missing": [{"student": each.name, "id": each.id} for each in gradebook.missing],
        "differences": [each._asdict() for each in gradebook.differences],
    }


def _show_marks(assessment: "Assessment", gradebook: "Gradebook", unclaimed: list[str], seed: int) -> None:
    from wiresnake.grading.gradebook import class_pages

    show_page(
        (
            *class_pages.review_page(gradebook.entries),
            Heading(f"{assessment.title}, seed {seed}"),
            *assessment.page(gradebook.entries),
            *class_pages.differences_page(gradebook.differences),
            *class_pages.absence_page([each.name for each in gradebook.missing], unclaimed),
        )
    )


def _warn_of_what_is_left(gradebook: "Gradebook") -> None:
    reviews = sum(entry.status == "review" for entry in gradebook.entries)
    if reviews:
        warn(f"{reviews} of {len(gradebook.entries)} entries got no mark, and are listed first for your review")

    kept = sum(not each.replaced for each in gradebook.differences)
    if kept:
        warn(f"the roster holds another mark for {count(kept, 'student')}; only --replace-marks changes one")
