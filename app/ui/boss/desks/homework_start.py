"""Starting the homework: from an id, from a file that was saved before, or by asking for the id."""

from functools import partial

from msgspec.structs import replace

from wiresnake.core.blocks import Text
from wiresnake.core.wording import count
from wiresnake.game.common.errors import InputError
from wiresnake.ui.base.menu import Go, MenuScreen
from wiresnake.ui.base.stage import Screen, Stage
from wiresnake.ui.base.text_screen import TextScreen
from wiresnake.ui.boss.design import describe
from wiresnake.ui.boss.desks.business import Business, Visit
from wiresnake.ui.boss.desks.homework_desk import HomeworkDesk
from wiresnake.ui.boss.homework import MOST_ID, HandIn, normal_id, orchard, practice_seed
from wiresnake.ui.boss.progress import BossProgress, Draft, save_file


def _saved_work(student: str) -> HandIn | None:
    draft = save_file().document.drafts.get(student)
    return HandIn(student, draft.design, draft.words) if draft else None


def _desk(stage: Stage, work: HandIn) -> Screen:
    level = orchard(work.id)
    work = work._replace(design=level.checked(work.design))
    seed = practice_seed(work.id)
    business = Business(stage, lambda: seed, BossProgress(kept=False))
    return HomeworkDesk(Visit(business, level, seed), work)


def open_homework(stage: Stage, student: str) -> Screen:
    """Return this student's homework screen, with their saved draft if there is one."""
    student = normal_id(student)
    try:
        return _desk(stage, _saved_work(student) or HandIn(student, orchard(student).first_design, ""))
    except InputError as error:
        raise InputError(f"the work that boss.save holds for this id is damaged: {error}") from None


def open_hand_in(stage: Stage, work: HandIn) -> Screen:
    """Return the homework screen, loaded with the work from a homework file.

    If different work is saved on this computer for the same student, return a menu that asks which to use.
    """
    level = orchard(work.id)
    work = work._replace(design=level.chosen(level.checked(work.design)))
    saved = _saved_work(work.id)

    def from_the_file() -> Screen:
        draft = Draft(dict(work.design), work.words)
        try:
            save_file().change(lambda save: replace(save, drafts={**save.drafts, work.id: draft}))
        except InputError as error:
            stage.warn(f"Your work cannot be saved here: {error}")
        return _desk(stage, work)

    if saved in (None, work):
        return from_the_file()
    assert saved

    def summary(each: HandIn) -> str:
        return f"It has {describe(each.design)}, and {count(len(each.words.split()), 'word')}."

    entries = [
        Go("The work saved here", summary(saved), partial(open_homework, stage, work.id)),
        Go("The file", f"{summary(work)} It replaces the work that is saved here.", from_the_file),
    ]
    return MenuScreen(stage, "Carry on from which?", entries)


class HomeworkDoor(MenuScreen):
    """Asks for the student's id, so that a whole class can be sent one link."""

    link = "boss=homework"

    def __init__(self, stage: Stage) -> None:
        super().__init__(stage, "Homework", ())
        drafts = save_file().document.drafts
        self._keep(max(drafts, key=lambda student: drafts[student].when, default=""))  # Whoever worked here last.

    def _ask(self) -> Screen:
        question = Text("Type your student id, just as your lecturer has it. Your orchard is drawn from it.")
        return TextScreen(self.stage, "Your id", question, "Your id", self._typed, self._keep, MOST_ID)

    def _keep(self, typed: str) -> None:
        self._typed = typed
        student = " ".join(typed.split())
        start = partial(open_homework, self.stage, student) if student else None
        self.entries = [
            Go("Type your id", "Each student has an orchard of their own, which is drawn from their id.", self._ask),
            Go(f"Start as {student}" if student else "Start", "Work that you saved here before comes back.", start),
        ]
        self.selected = 1 if student else 0
