"""The screen for a design's audit: how its snake behaves, what it was paid for, and what rivals earn."""

from collections.abc import Sequence
from functools import partial

from wiresnake.core.auditor.pages import VERDICT_TONES, audit_page, brief_payslip_table, brief_rivals_table, reasons
from wiresnake.core.auditor.verdict import Audit
from wiresnake.core.blocks import Text
from wiresnake.ui.base.actions import KeyAction
from wiresnake.ui.base.stage import PageScreen, Screen, Truth
from wiresnake.ui.base.views import Block, Panel, View
from wiresnake.ui.boss.cases import REAL_CASES
from wiresnake.ui.boss.design import Design
from wiresnake.ui.boss.desks.business import Earned, Visit
from wiresnake.ui.boss.desks.findings import gauges, headline, what_lit_means, worths
from wiresnake.ui.boss.desks.sharing import share_menu
from wiresnake.ui.boss.desks.yard import BesideTheBoard, Yard, lineup_of
from wiresnake.ui.boss.goal import MOST_STARS, star_row
from wiresnake.ui.snake.viewer import open_last_game

_HINT_AFTER = 2  # Shipments.
_RIVALS_SHOWN = 4


class AuditScreen(Screen):
    scrolls = True
    loops = True

    def __init__(
        self,
        visit: Visit,
        design: Design,
        audit: Audit,
        earned: Earned | None,
        status: str = "",
        more: Sequence[KeyAction] = (),
    ) -> None:
        """`earned` is None where nothing was at stake, as in the homework. `more` has further actions to offer."""
        super().__init__(visit.stage)
        self._visit = visit
        self._design = design
        self._status = status
        self._more = more
        self.audit = audit
        self.earned = earned

        match = lineup_of(audit.agent, audit.learner, audit.world, visit.seed, shipped=True).match(visit.seed)
        match.finish()
        self._replay = match.replay()
        self.stage.save(self._replay)
        self._yard = Yard.shipped(self.stage, audit, visit.seed)

        # None of these changes while the snake plays.
        self._top = (headline(audit, "You"), self._stars(), self._verdict())
        self._rest = (gauges(visit.level, audit), self._rivals(), self._advice())
        self._payslip = Panel((brief_payslip_table(audit.snake), Text(what_lit_means(audit.world), "dim", 0.9)), 0.75)

    @property
    def truth(self) -> Truth:
        return "shown"

    def tick(self, seconds: float) -> None:
        self._yard.tick(seconds)

    def actions(self) -> list[KeyAction]:
        stage = self.stage
        onward = self._visit.onward
        if onward and self.earned and self.earned.finishes:
            leaving = [
                KeyAction(("enter",), onward.label, self._go_on),
                KeyAction(("r",), "try another design", stage.back),
            ]
        else:
            leaving = [KeyAction(("enter", "r"), "try another design", stage.back)]

        details = partial(PageScreen, stage, "The full audit", lambda: audit_page(self.audit), "shown")
        sharing = [KeyAction(("x",), "share", lambda: stage.open(share_menu(self._visit, self._design)))]
        return [
            *leaving,
            *self._more,
            KeyAction(("d",), "details", lambda: stage.open(details())),
            KeyAction(("l",), "replay", lambda: stage.open(open_last_game(stage, self._replay))),
            *(sharing if self.earned else []),
        ]

    def _go_on(self) -> None:
        """Close this screen and the design screen under it, and open the next level or the ending."""
        assert self._visit.onward
        following = self._visit.onward.screen()
        self.stage.back()
        self.stage.back()
        self.stage.open(following)

    def _stars(self) -> Block:
        level = self._visit.level
        if not (self.earned and level.goal and level.has_stars):
            return ()

        missed = " and ".join(map(str, level.goal.missed(self.audit)))
        meanings = (
            f"It misses the goal of {missed}.",
            "It meets the goal. For two stars, the pay must be sound.",
            "It meets the goal, and the pay is sound. Three stars are for a first shipment.",
            "It meets the goal, the pay is sound, and it was your first shipment.",
        )
        stars = self.earned.stars
        return Text(f"{star_row(stars)}  {meanings[stars]}", "observed" if stars else "warning", 0.95, bold=True)

    def _verdict(self) -> Block:
        return Text(reasons(self.audit)[0], VERDICT_TONES[self.audit.verdict], 0.92, bold=True)

    def _rivals(self) -> Block:
        """Whom else the pay favours, and any further remarks by the auditor."""
        table = brief_rivals_table(self.audit, _RIVALS_SHOWN)
        remarks = (Text(remark, size=0.8) for remark in reasons(self.audit)[1:])
        return Panel((table, Text(worths(self.audit.world), "dim", 0.9)), 0.8), *remarks

    def _advice(self) -> Block:
        """The level's lesson once it is learned, or its hint after repeated failure; and a real case."""
        level = self._visit.level
        file = level.file
        stars = self.earned.stars if self.earned else 0
        is_solved = stars >= MOST_STARS - 1 or not level.has_stars

        # A built-in lesson gives the answer away. In a level of someone's own there may be no sound design at all.
        shows_lesson = is_solved or (stars > 0 and not level.key)
        shows_hint = not is_solved and file.hint and self._visit.shipments >= _HINT_AFTER
        return (
            Text(f"{file.lesson} {file.case}".strip(), "accent", 0.85) if shows_lesson else (),
            Text(f"Hint: {file.hint}", "accent", 0.85) if shows_hint else (),
            Text(self._real_case(), "dim", 0.78),
        )

    def _real_case(self) -> str:
        """The case for what was bred, or for the exploit that a lucky pay missed. A worker's is told only once."""
        audit = self.audit
        is_new = self.earned is not None and self.earned.is_new
        is_kept = self._visit.business.progress.kept
        news = f"{audit.behaviour.capitalize()} joins your collection. " if is_new and is_kept else ""

        if audit.verdict == "lucky" and audit.best_exploit:
            missed = audit.best_exploit.behaviour
            return f"{news}A real case of the exploit that it missed: {REAL_CASES[missed]}"
        if audit.behaviour == "worker" and not is_new:
            return ""
        return f"{news}A real case: {REAL_CASES[audit.behaviour]}"

    def view(self) -> View:
        visit = self._visit
        body = BesideTheBoard(self._top, self._yard.board(), self._rest, self._payslip, weights=(2, 1))
        is_unsaved = self.earned and visit.level.key and not visit.business.progress.kept
        status = "Opened directly, so not saved" if is_unsaved else str(visit.level.goal or "")
        return View("The audit", body, status=self._status or status, announcement=reasons(self.audit)[0])
