"""Grades the second homework, in which each student designs a reward, for a whole class.

It finds each student's file, audits the design in it, and checks the student id that it holds.
"""

import contextlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from wiresnake.core.blocks import Page
from wiresnake.core.pool import Pool
from wiresnake.game.common.errors import InputError
from wiresnake.game.common.jobs import Job, Report, part
from wiresnake.grading.assessments import Assessment
from wiresnake.grading.designs import mark_design
from wiresnake.grading.entries import GradedEntry, Written, settle
from wiresnake.grading.gradebook import design_pages
from wiresnake.grading.gradebook.matching import is_known_as, match_all
from wiresnake.grading.gradebook.results import ANSWERS
from wiresnake.grading.gradebook.roster import Roster, RosterStudent
from wiresnake.grading.intake.candidates import MAX_CANDIDATES, what_was_handed_in
from wiresnake.grading.intake.listing import ListedFile
from wiresnake.grading.intake.students import WorkKind
from wiresnake.grading.intake.submission import Submission
from wiresnake.grading.marks import signed, unmarked
from wiresnake.ui.boss.design_file import MAX_FILE, SUFFIX
from wiresnake.ui.boss.homework import EARLIER, is_hand_in, orchard, read_hand_in

SHARED_ID = "id used by another student"
OTHERS_ID = "id is another student's"
UNKNOWN_ID = "id is not on the roster"


def _holds_a_design(file: ListedFile) -> bool:
    return file.size <= MAX_FILE and is_hand_in(file.read())


def _is_work(file: ListedFile) -> bool:
    """Whether the file is a saved answer to the reward-design homework.

    A file that cannot be read counts if it has the right suffix, so that its student gets a row with the error.
    """
    try:
        return _holds_a_design(file)
    except (InputError, OSError):
        return file.name.lower().endswith(SUFFIX)


DESIGNS = WorkKind(
    "homework files",
    is_work=_is_work,
    has_answer=lambda files: any(map(_is_work, files)),
    prefix="wiresnake-homework-",
)


class ByAudit(Assessment):
    title = "The second homework"
    safety = "No student's code was run."

    def __init__(self, seed: int) -> None:
        self._seed = seed

    def grade(self, submissions: Sequence[Submission], hidden: Sequence[Path], report: Report) -> list[GradedEntry]:
        """Audit each submission's design on every core, and return an entry for each, in order.

        Students with the same board are marked together, so that the auditor can reuse its cached rivals.
        """
        order = sorted(range(len(submissions)), key=lambda place: _board_of(submissions[place]))
        with Pool(report) as pool:
            futures = {place: pool.submit(self._grade, submissions[place]) for place in order}
            return pool.results(futures[place] for place in range(len(submissions)))

    def _grade(self, submission: Submission) -> Job[GradedEntry]:
        marked: list[GradedEntry] = []
        try:
            files, doubts = _hand_ins(submission)
            for done, file in enumerate(files):
                job = self._mark(submission.shown(file), file.read())
                marked.append((yield from part(job, done / len(files), 1 / len(files))))
        except InputError as error:
            return unmarked(submission, str(error))
        except OSError as error:
            return unmarked(submission, f"this computer could not read it, so grade it again: {error.strerror}")

        marked.sort(key=_likeliest_first)
        written = tuple(dict.fromkeys(each for entry in marked for each in entry.written))
        flags = [f"{len(marked)} designs handed in"] if len(marked) > 1 else []
        if written and not any(each.words.strip() for each in written):
            flags.append("no written answer")
        return signed(replace(settle(marked, doubts), written=written, flags=tuple(flags)), submission)

    def _mark(self, name: str, data: bytes) -> Job[GradedEntry]:
        try:
            hand_in = read_hand_in(name, data)
        except InputError as error:
            return GradedEntry("", "", name, review=str(error))

        entry = GradedEntry("", "", name, written=(Written(hand_in.id, hand_in.words),))
        try:
            result = yield from mark_design(hand_in, self._seed)
        except InputError as error:
            return replace(entry, review=f"{name}: {error}")
        return replace(entry, result=result, replay=result.replay)

    def cross_check(
        self, entries: list[GradedEntry], submissions: list[Submission], roster: Roster | None
    ) -> list[GradedEntry]:
        """Return the entries, flagging each whose id is shared, another student's or not on the roster.

        An entry with a shared id or another student's id also goes to the lecturer for review, unless the roster
        confirms that the id is its author's. Then it does so only if a file of no known author disagrees with it.
        """
        ids = [{each.id for each in entry.written} for entry in entries]
        uses = Counter(id for own in ids for id in own)
        students = roster.students if roster else []
        owners = {id: [each for each in students if is_known_as(each, id)] for id in uses}
        authors = [match.students for match in match_all(submissions, roster)] if roster else [[] for _ in entries]

        # An entry that is nobody's on the roster may be a second file by the student whose id it holds.
        strays = [(entry, own) for entry, own, rows in zip(entries, ids, authors, strict=True) if not rows]

        checked = []
        for entry, own_ids, own_rows in zip(entries, ids, authors, strict=True):
            for stray, its_ids in strays:
                if own_rows and own_ids & its_ids and stray.score != entry.score:
                    entry = entry.for_review(f"{stray.file} has the same id, and would get another mark")
            for id in sorted(own_ids):
                entry = _with_id_checked(entry, id, uses[id] > 1, owners[id], own_rows)
                if any(owners.values()) and not owners[id]:  # If none is on it, the class was told to use other ids.
                    entry = replace(entry, flags=(*entry.flags, UNKNOWN_ID))
            checked.append(entry)
        return checked

    def page(self, entries: Sequence[GradedEntry]) -> Page:
        return design_pages.class_page(entries)

    def files(self, entries: Sequence[GradedEntry]) -> dict[str, bytes]:
        return {ANSWERS: design_pages.answers_document(entries)}


def _likeliest_first(entry: GradedEntry) -> tuple[bool, bool]:
    """A sort key. Of files with equal marks the first is shown, so it should be the one that the student explained."""
    has_words = any(each.words.strip() for each in entry.written)
    return not has_words, EARLIER in entry.file


def _with_id_checked(
    entry: GradedEntry, id: str, is_shared: bool, owners: list[RosterStudent], authors: list[RosterStudent]
) -> GradedEntry:
    """Return the entry, flagged and marked for review as needed if `id` is shared or another student's.

    `owners` are the students to whom the roster gives this id. `authors` are those who handed in the entry.
    """
    if is_shared:
        entry = replace(entry, flags=(*entry.flags, SHARED_ID))
    if any(owner in authors for owner in owners):
        return entry
    if owners and authors:
        flagged = replace(entry, flags=(*entry.flags, OTHERS_ID))
        return flagged.for_review("the roster gives the id in its file to another student")
    return entry.for_review(f"another entry has the id {id!r} too") if is_shared else entry


def _hand_ins(submission: Submission) -> tuple[list[ListedFile], list[str]]:
    """Return the submission's design files, and a message for each archive in it that was not opened.

    Raises InputError if there is no design to mark, or there are too many.
    """
    files, unopened = submission.contents()
    designs = list(filter(_holds_a_design, files))
    if not files:
        raise InputError("nothing was handed in")
    if not designs:
        raise InputError(f"no file was saved by `boss --homework`. {what_was_handed_in(files, unopened)}")
    if len(designs) > MAX_CANDIDATES:
        raise InputError(f"{len(designs)} designs were handed in, and at most {MAX_CANDIDATES} are marked")
    return designs, [f"{name} was not opened" for name in unopened]


def _board_of(submission: Submission) -> str:
    """A sort key that is equal for submissions whose homework worlds differ only in their pay."""
    with contextlib.suppress(InputError, OSError):
        file = _hand_ins(submission)[0][0]
        world = orchard(read_hand_in(file.name, file.read()).id).world
        return repr((world.width, world.height, world.red, world.blue))
    return ""
