"""A level's first screen, which shows how the snake trained on its starting design goes wrong."""

from collections.abc import Callable

from wiresnake.core.blocks import Text
from wiresnake.ui.base.actions import KeyAction
from wiresnake.ui.base.busy import waiting
from wiresnake.ui.base.stage import Screen, Truth
from wiresnake.ui.base.views import Block, Button, View
from wiresnake.ui.boss.cases import REAL_CASES
from wiresnake.ui.boss.design import describe
from wiresnake.ui.boss.desks.business import Survey, Visit
from wiresnake.ui.boss.desks.findings import gauges, headline
from wiresnake.ui.boss.desks.yard import BesideTheBoard, Yard, still_board
from wiresnake.ui.boss.level import title_of

_STARS = (
    "★☆☆  The snake that you ship meets the goal.",
    "★★☆  The pay is sound: no shirker would earn as much.",
    "★★★  You did that with your first shipment.",
)
_DEMONSTRATION = "There are no stars here: shipping a clean log finishes the level."


class Opening(Screen):
    loops = True

    def __init__(self, visit: Visit, desk: Callable[[], Screen]) -> None:
        super().__init__(visit.stage)
        self._visit = visit
        self._desk = desk
        self._yard: Yard | None = None
        self._seconds = 0.0

    @property
    def truth(self) -> Truth:
        return "shown"

    def tick(self, seconds: float) -> None:
        self._seconds += seconds
        survey = self._visit.poll()
        if survey and not self._yard:
            self._yard = Yard.shipped(self.stage, survey.audit, self._visit.seed)
        if self._yard:
            self._yard.tick(seconds)

    def close(self) -> None:
        self._visit.close()

    def _take_over(self) -> None:
        self.stage.swap(self._desk())

    def actions(self) -> list[KeyAction]:
        return [KeyAction(("enter", "space"), "take over", self._take_over, role="navigate")]

    def point(self, target: str, fraction: float) -> None:
        self._take_over()

    def _findings(self, survey: Survey) -> Block:
        level = self._visit.level
        return (
            Text(f"Their design: {describe(survey.design, level.imposed)}.", "observed", 0.9),
            headline(survey.audit, "It"),
            gauges(level, survey.audit),
            Text(f"A real case: {REAL_CASES[survey.audit.behaviour]}", "dim", 0.75),
        )

    def view(self) -> View:
        visit = self._visit
        level = visit.level
        if visit.survey and self._yard:
            board = self._yard.board()
            findings = self._findings(visit.survey)
        else:
            board = still_board(level.world_for(level.first_design))
            message = "Training the last boss's snake."
            findings = waiting(message, visit.surveying.fraction, self._seconds, compiles=True)

        button = Button("Take over", "desk", chosen=True, centred=True)
        stakes = _STARS if level.has_stars else [_DEMONSTRATION] * level.file.demonstration
        stars = tuple(Text(line, "observed", 0.75) for line in stakes)
        body = BesideTheBoard(Text(level.file.story), board, (findings, button, stars), weights=(6, 5))
        return View(title_of(level), body, status=str(level.goal or ""))
