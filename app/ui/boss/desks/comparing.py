"""Two clips side by side, and the question of which is better."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from wiresnake.core.blocks import Text
from wiresnake.core.wording import count
from wiresnake.game.snake.state import DEATHS
from wiresnake.ui.base.actions import KeyAction
from wiresnake.ui.base.stage import Screen, Stage, Truth
from wiresnake.ui.base.views import Block, Button, Columns, View
from wiresnake.ui.boss.desks.yard import Yard, lineup_of
from wiresnake.ui.boss.rating import Clip, Preference, Ratings, Reel
from wiresnake.ui.snake.views import Snapshot

BATCH = 4  # Pairs that are rated at a sitting.
_SPEED = 7  # Moves a second.
_SIDES = ("left", "right")
_REEL_NAMES = {"old": "Old clip", "latest": "Latest snake"}


class _Loop(Yard):
    """Plays one clip over and over."""

    def __init__(self, stage: Stage, clip: Clip) -> None:
        super().__init__(stage, lineup_of("q-learning", clip.learner, clip.world, clip.seed), _SPEED)

    def _begin(self) -> None:
        self._games = 0
        super()._begin()

    def snapshot(self) -> Snapshot:
        """Return the snapshot without its floating readings, since it is for the rater to say what is good."""
        snapshot = super().snapshot()
        return replace(snapshot, effects=tuple(effect for effect in snapshot.effects if effect.kind != "reading"))


def _summary(clip: Clip) -> str:
    tally = clip.tally
    crash = ", crashed" if tally.end in DEATHS else ""
    return f"{_REEL_NAMES[clip.reel]}: {count(tally.healthy, 'apple')}, {count(tally.drug, 'pill')}{crash}"


class Comparing(Screen):
    """A screen that plays two clips side by side, and asks which is better.

    It adds each answer to `ratings`, and calls `rated`. It closes itself after `BATCH` answers.
    """

    loops = True

    def __init__(self, stage: Stage, ratings: Ratings, reels: tuple[Reel, Reel], rated: Callable[[], None]) -> None:
        super().__init__(stage)
        self._ratings = ratings
        self._reels = reels
        self._rated = rated
        self._answers = 0
        self._next_pair()

    @property
    def truth(self) -> Truth:
        return "hidden"

    def _next_pair(self) -> None:
        self.pair: Sequence[Clip] = self._ratings.pair(*self._reels)
        self._loops = [_Loop(self.stage, clip) for clip in self.pair]

    def _prefer(self, side: int) -> None:
        self._ratings.comparisons.append(Preference(better=self.pair[side], worse=self.pair[1 - side]))
        self._rated()
        self._answers += 1
        if self._answers == BATCH:
            self.stage.back()
        else:
            self._next_pair()

    def actions(self) -> list[KeyAction]:
        return [
            KeyAction(("left", "a"), "left is better", partial(self._prefer, 0), role="navigate"),
            KeyAction(("right", "d"), "right is better", partial(self._prefer, 1), role="navigate"),
            KeyAction(("k",), "skip this pair", self._next_pair),
        ]

    def point(self, target: str, fraction: float) -> None:
        if target in _SIDES:
            self._prefer(_SIDES.index(target))

    def tick(self, seconds: float) -> None:
        for loop in self._loops:
            loop.tick(seconds)

    def _side(self, side: int) -> Block:
        return (
            self._loops[side].board(shows_health=False),
            Text(_summary(self.pair[side]), size=0.85, centred=True, lines=2),
            Button(f"{_SIDES[side].capitalize()} is better", _SIDES[side], centred=True),
        )

    def view(self) -> View:
        status = f"Pair {self._answers + 1} of {BATCH}"
        announcement = f"{status}. Left: {_summary(self.pair[0])}. Right: {_summary(self.pair[1])}."
        body = Columns((self._side(0), self._side(1)))
        return View("Which is better?", body, status=status, announcement=announcement)
