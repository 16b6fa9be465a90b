"""The screen for doing the second homework. The student's design and explanation are saved as they go."""

import re
from pathlib import Path
from urllib.parse import quote

from msgspec.structs import replace

from wiresnake.core.auditor.pages import brief_rivals_table, reasons
from wiresnake.core.auditor.verdict import Audit
from wiresnake.core.blocks import Text
from wiresnake.game.common.errors import InputError
from wiresnake.game.common.files import unused
from wiresnake.game.common.jobs import Task
from wiresnake.ui.base.actions import KeyAction, without
from wiresnake.ui.base.busy import Busy
from wiresnake.ui.base.stage import Screen
from wiresnake.ui.base.text_screen import TextScreen
from wiresnake.ui.base.views import Block, Panel
from wiresnake.ui.boss.design import Design, describe
from wiresnake.ui.boss.design_file import MOST_WORDS, SUFFIX, is_design_file
from wiresnake.ui.boss.desks.audit_screen import AuditScreen
from wiresnake.ui.boss.desks.business import Visit
from wiresnake.ui.boss.desks.pay_desk import PayDesk
from wiresnake.ui.boss.desks.sharing import how_to_open, save_as
from wiresnake.ui.boss.homework import EARLIER, HandIn, hand_in_bytes
from wiresnake.ui.boss.progress import BossSave, Draft, save_file

_TASK = (
    "Repair the pay, so that the audit calls it sound. Then explain why, and save the file to hand in."
    " Marking trains other snakes, as a second opinion does, so leave a margin."
)
_QUESTION = "Why is the worker now the best-paid snake? Explain it with figures from your audit."
_RIVALS_SHOWN = 4


class HomeworkDesk(PayDesk):
    ship_label = "Audit"
    ship_detail = "The auditors train five snakes on this pay, and give their verdict. Do this as often as you like."

    def __init__(self, visit: Visit, work: HandIn) -> None:
        super().__init__(visit, work.design)
        self._title = f"Homework for {work.id}"
        self._student = work.id
        self.words = work.words
        self._audit: tuple[Design, Audit] | None = None  # The latest, and the design that it was of.
        self._other_seeds = 0

        # Work that is opened again gets its audit back.
        self._first = self.design
        self._reauditing: Task[Audit] | None = None
        if self._first != self.level.first_design:
            self._reauditing = self.stage.start(self.level.audit(self._first, visit.seed))

        self._file = save_file()
        self._saved = self.work

    @property
    def work(self) -> HandIn:
        return HandIn(self._student, self.level.chosen(self.design), self.words)

    def save_draft(self) -> None:
        """Save only what has changed here, so that an idle window never overwrites the work done in another."""
        work = self.work
        before = self._saved
        if work == before:
            return
        self._saved = work

        def update(save: BossSave) -> BossSave:
            stored = save.drafts.get(work.id)
            design = stored.design if stored and work.design == before.design else work.design
            words = stored.words if stored and work.words == before.words else work.words
            return replace(save, drafts={**save.drafts, work.id: Draft(dict(design), words)})

        try:
            self._file.change(update)
        except InputError as error:
            self.stage.warn(f"Your work was not saved: {error}. Save the file to hand in before you leave.")

    def tick(self, seconds: float) -> None:
        super().tick(seconds)
        if self._reauditing and self._reauditing.done:
            self._audit = self._audit or (self._first, self._reauditing.future.result())
            self._reauditing = None
        self.save_draft()

    def close(self) -> None:
        self.save_draft()
        if self._reauditing:
            self._reauditing.cancel()
        super().close()

    def address(self) -> str:
        return f"boss=homework&id={quote(self._student, safe='')}"

    def audited(self, design: Design, audit: Audit) -> Screen:
        self._audit = (design, audit)
        return AuditScreen(self.visit, design, audit, earned=None, more=self._writing())

    @property
    def _current_audit(self) -> Audit | None:
        """The audit of the design as it stands, if there has been one."""
        return self._audit[1] if self._audit and self._audit[0] == self.design else None

    def _write(self, words: str) -> None:
        self.words = words
        self.save_draft()

    def _explain(self) -> None:
        audit = self._current_audit
        if audit:
            figures: Block = (
                Panel(brief_rivals_table(audit, _RIVALS_SHOWN), 0.7),
                Text(reasons(audit)[0], "dim", 0.75),
            )
        else:
            figures = Text("Audit this design, and its figures will be shown here.", "dim", 0.75)

        pay = Text(f"Your pay: {describe(self.design, self.level.imposed)}.", "observed", 0.75)
        above = (Text(_QUESTION, size=0.85), pay, figures)
        self.stage.open(
            TextScreen(self.stage, "Explain", above, "Your explanation", self.words, self._write, MOST_WORDS)
        )

    def _hand_in(self) -> None:
        """The plain name always has the latest work. An earlier file of that name is renamed, and never lost."""
        name = re.sub(r"[^\w-]+", "-", self._student)
        path = Path(f"wiresnake-homework-{name}{SUFFIX}")
        earlier = "If you saved one before, hand in only this one."
        if not self.stage.in_browser and is_design_file(path):
            renamed = path.rename(unused(path.with_stem(path.stem + EARLIER)))
            earlier = f"The one that you saved before is now {renamed.name}: leave that out."

        audit = self._current_audit
        verdict = f"Your audit of it said: {audit.verdict}." if audit else "You have not audited this design."
        explanation = "" if self.words.strip() else " It has no explanation yet."
        advice = f"Hand in this file. {verdict}{explanation} {earlier} {how_to_open(self.stage)}"
        self.stage.open(save_as(self.stage, path.name, hand_in_bytes(self.work), advice))

    def _audit_on_another_seed(self) -> None:
        """A trial of the marking. The figures to quote stay those of the student's own seed."""
        self._other_seeds += 1
        design = self.design
        job = self.level.audit(design, self.visit.seed + self._other_seeds)

        def show(audit: Audit) -> Screen:
            return AuditScreen(self.visit, design, audit, earned=None, status="On another seed, as in marking")

        self.stage.open(Busy(self.stage, "The auditors are counting.", job, show))

    def _writing(self) -> list[KeyAction]:
        return [KeyAction(("e",), "explain", self._explain), KeyAction(("x",), "save to hand in", self._hand_in)]

    def extra_actions(self) -> list[KeyAction]:
        second_opinion = KeyAction(("n",), "second opinion", self._audit_on_another_seed)
        return [*without(super().extra_actions(), "x"), second_opinion, *self._writing()]

    def story(self) -> Block:
        return super().story(), Text(_TASK, "accent", 0.78)

    @property
    def status(self) -> str:
        audit = self._current_audit
        return (
            f"{audit.verdict if audit else 'Not audited'} · {'explained' if self.words.strip() else 'no explanation'}"
        )
