"""Sorts a download by student. Each file goes to exactly one student, or is reported as unclaimed."""

import contextlib
import unicodedata
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from wiresnake.game.common.errors import InputError
from wiresnake.grading.intake.candidates import agent_classes
from wiresnake.grading.intake.listing import ListedFile, list_folder, list_zip, opening_of
from wiresnake.grading.intake.platforms import believable_names, group_by_name, parse_name, shared_start
from wiresnake.grading.intake.submission import Submission, is_zip, outlines_if_readable, python_stem

MAX_STUDENTS = 1_000
_Tops = dict[str, list[ListedFile]]  # Files, by the first part of their path. A folder's key ends in "/".


class WorkKind(NamedTuple):
    """The rules for recognising a student's work among files that no learning platform has named."""

    noun: str  # For messages.
    is_work: Callable[[ListedFile], bool]  # Whether a file, lying alone, is one student's work.
    has_answer: Callable[[list[ListedFile]], bool]  # Whether these files hold a whole answer, and not just helpers.
    prefix: str = ""  # What the program puts before the student's id, when it names their file.


AGENTS = WorkKind(
    ".py files",
    is_work=lambda file: bool(python_stem(file.name)),
    has_answer=lambda files: bool(agent_classes(outlines_if_readable(files))),
)


class Intake(NamedTuple):
    submissions: list[Submission]
    unclaimed: list[str]  # The paths of the files that are no student's.


@contextlib.contextmanager
def take_in(path: Path, kind: WorkKind = AGENTS) -> Iterator[Intake]:
    """Read the submissions in a folder, a zip, or one student's file. A zip stays open until the context exits."""
    with contextlib.ExitStack() as open_files:
        if path.is_dir():
            intake = _group_by_student(list_folder(path), kind)
        elif not path.is_file():
            raise InputError(f"{path}: no such folder or zip")
        elif kind.is_work(ListedFile(path.name, (path.name,), path.stat().st_size, path.read_bytes)):
            intake = _one_file(path, kind)
        else:
            archive = open_files.enter_context(path.open("rb"))
            intake = _group_by_student(list_zip(archive, str(path)), kind)

        if not 1 <= len(intake.submissions) <= MAX_STUDENTS:
            found = f"{len(intake.submissions):,} {kind.noun} or students' folders"
            raise InputError(f"{path} holds {found}, and grading takes 1 to {MAX_STUDENTS:,}")
        yield intake


def _one_file(path: Path, kind: WorkKind) -> Intake:
    """The submission that this file belongs to, with the helpers beside it."""
    name = unicodedata.normalize("NFC", path.name)
    everyone = _group_by_student(list_folder(path.parent, deep=False), kind).submissions
    return Intake([each for each in everyone if any(file.origin == name for file in each.files)], [])


def _group_by_student(files: list[ListedFile], kind: WorkKind) -> Intake:
    tops = _unwrapped(_by_top(files), kind)
    names = believable_names(list(tops))
    everyone = group_by_name([(name, tops[top]) for top, name in names.items()])
    everyone += _group_plain({top: own for top, own in tops.items() if top not in names}, kind)
    everyone.sort(key=lambda each: (each.student.casefold(), each.id))

    claimed = {file.origin for each in everyone for file in each.files}
    unclaimed = {file.origin for file in files if file.name} - claimed
    return Intake(everyone, sorted(unclaimed))


def _by_top(files: list[ListedFile]) -> _Tops:
    tops: _Tops = {}
    for file in files:
        top = f"{file.path[0]}/" if file.path[1:] else file.name
        tops.setdefault(top, []).append(file)
    return tops


def _inside(folder: list[ListedFile]) -> list[ListedFile]:
    return [replace(file, path=file.path[1:]) for file in folder if file.path[1:] != ("",)]


def _stem(top: str) -> str:
    if top.endswith("/"):
        return top[:-1]
    name = top[: -len(".txt")] if top.lower().endswith(".json.txt") else top  # As Notepad saves it.
    return python_stem(name) or name.rpartition(".")[0] or name


def _work_in(tops: _Tops, kind: WorkKind) -> _Tops:
    """The files and folders that could each be one student's submission."""

    def may_be_work(top: str, files: list[ListedFile]) -> bool:
        if parse_name(top):
            return True
        if top.startswith("."):
            return False
        if any(is_zip(file.name) or kind.is_work(file) for file in files):
            return True
        return top.endswith("/") and not any(map(_is_our_sheet, files))

    return {top: files for top, files in tops.items() if may_be_work(top, files)}


def _is_our_sheet(file: ListedFile) -> bool:
    """Whether this file marks its folder as the output of an earlier `grade`."""
    return file.path[1:] == ("grades.csv",) and opening_of(file).startswith("student,id,file,status,")


def _unwrapped(tops: _Tops, kind: WorkKind) -> _Tops:
    """Descend through any wrapper folders, and return the entries at the level of the students' work.

    A wrapper is a folder that holds all the work, and holds that of a class and not of one student.
    """
    work = _work_in(tops, kind)
    while len(work) == 1:
        ((top, files),) = work.items()
        if not top.endswith("/") or "_assignsubmission_" in top:
            break

        inner = _by_top(_inside(files))
        work = _work_in(inner, kind)
        if not _is_a_class(work, kind):
            break
        tops = inner
    return tops


def _is_a_class(work: _Tops, kind: WorkKind) -> bool:
    """Whether these files and folders are the work of several students, and not all of one student."""
    if any(map(parse_name, work)):
        return True
    if all(top.endswith("/") or is_zip(top) for top in work):
        return len(work) > 1 or any(top.endswith("/") for top in work)
    authors = {_stem(top).lower() for top, files in work.items() if kind.has_answer(files)}
    return len(authors - {"agent"}) > 1


def _group_plain(tops: _Tops, kind: WorkKind) -> list[Submission]:
    """Make a submission of each top-level file or folder that no learning platform has named.

    A shared helper module is not a submission. It is added to `borrowed` for each file that uses it.
    """
    wants = {top: _mentioned(files, tops) for top, files in tops.items()}
    wanted = {other for top in tops if not top.endswith("/") for other in wants[top] - {top}}
    helpers = {top for top in tops if top.startswith("_") or (top in wanted and not kind.has_answer(tops[top]))}

    stems = {_stem(top) for top in _work_in(tops, kind).keys() - helpers}
    students = {stem: Submission(stem, stem.removeprefix(kind.prefix)) for stem in sorted(stems)}
    for top in sorted(tops.keys() - helpers):
        student = students.get(_stem(top))
        if student and top.endswith("/"):
            student.folder = _stem(top)
            student.files += _inside(tops[top])
        elif student:
            student.files += tops[top]
            student.borrowed += [file for helper in _needed(top, wants, helpers) for file in tops[helper]]

    folders = [each for each in students.values() if each.folder]
    assignment = shared_start([each.id for each in folders], "-") if len(folders) > 1 else ""
    for each in folders:  # GitHub Classroom names each folder assignment-username.
        each.id = each.id.removeprefix(assignment) or each.id
    return list(students.values())


def _mentioned(files: list[ListedFile], tops: _Tops) -> set[str]:
    """The top-level files and folders that the code in these files imports or names."""
    names = {name for outline in outlines_if_readable(files) for name in outline.mentions}
    return {top for name in names for top in (name, f"{name}/") if top in tops}


def _needed(top: str, wants: dict[str, set[str]], helpers: set[str]) -> list[str]:
    """The helpers that a file uses, directly or through another."""
    needed = [top]
    for user in needed:  # The list grows.
        needed += sorted((wants[user] & helpers) - set(needed))
    return needed[1:]
