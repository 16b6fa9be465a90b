"""The ending: the player's shipments, stars and collection."""

from collections.abc import Callable

from wiresnake.core.auditor.behaviours import BEHAVIOURS
from wiresnake.core.blocks import Row, Table, Text
from wiresnake.core.wording import count
from wiresnake.ui.base.actions import KeyAction
from wiresnake.ui.base.stage import Screen
from wiresnake.ui.base.views import SPACE, Block, Columns, Panel, View
from wiresnake.ui.boss.career.record_actions import record_actions
from wiresnake.ui.boss.desks.business import Business
from wiresnake.ui.boss.goal import MOST_STARS, star_row
from wiresnake.ui.boss.level import BossLevel, boss_levels, title_of
from wiresnake.ui.boss.progress import BossProgress

_MORAL = (
    "No snake here wished you harm. Each one learned what its collar paid for. And a sound pay was sound only in one"
    " orchard, against the snakes that the auditors knew."
)


def star_total(progress: BossProgress) -> str:
    levels = [level for level in boss_levels() if level.has_stars]
    return f"{sum(map(progress.stars, levels))} of {MOST_STARS * len(levels)} stars"


def standing(progress: BossProgress, level: BossLevel) -> str:
    """A finished level's stars, or "done" if it has none to give."""
    if not progress.is_finished(level):
        return ""
    return star_row(progress.stars(level)) if level.has_stars else "done"


class Ending(Screen):
    scrolls = True

    def __init__(self, business: Business, sandbox: Callable[[], Screen]) -> None:
        super().__init__(business.stage)
        self._business = business
        self._sandbox = sandbox

    def actions(self) -> list[KeyAction]:
        sandbox = KeyAction(("enter",), "sandbox", lambda: self.stage.open(self._sandbox()))
        return [sandbox, *record_actions(self._business)]

    def _summary(self) -> Block:
        progress = self._business.progress
        levels = boss_levels()[:-1]
        shipments = [shipment for level in levels for shipment in progress.shipments(level)]
        total = count(sum(map(progress.times_shipped, levels)), "shipment")

        lucky = sum(shipment.verdict == "lucky" and shipment.finishes for shipment in shipments)
        luck = f"{lucky:,} of your shipments worked only because the snake missed an exploit." if lucky else ""

        bred = progress.collection
        missing = len(BEHAVIOURS) - len(bred)
        rest = (
            f"Only what you ship counts: breed the other {missing} in the sandbox."
            if missing
            else "That is all of them."
        )
        return (
            Text(f"{star_total(progress)}, in {total}", "observed", 1.3, bold=True),
            Text(luck, size=0.9),
            Text(_MORAL, size=0.9),
            Text(f"Your collection: {', '.join(bred) or 'nothing yet'}. {rest}", "accent", 0.9),
        )

    def view(self) -> View:
        progress = self._business.progress
        rows = tuple(
            Row((title_of(level), f"{progress.times_shipped(level):,}", Text(standing(progress, level), "observed")))
            for level in boss_levels()[:-1]
        )
        table = Panel(Table(("Level", "Shipments", "Stars"), "lrl", rows), 0.85)
        return View("You retire", Columns(((self._summary(), SPACE), (table, SPACE)), narrowest=22))
