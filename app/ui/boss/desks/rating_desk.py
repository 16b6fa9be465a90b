"""The screen on which the player rates clips of play, and a reward model fits the pay to the ratings."""

from functools import partial

from wiresnake.core.blocks import Row, Table, Text
from wiresnake.core.wording import count, signed
from wiresnake.game.common.jobs import finish
from wiresnake.ui.base.actions import KeyAction
from wiresnake.ui.base.menu import Go
from wiresnake.ui.base.stage import Screen
from wiresnake.ui.base.views import Block, Panel
from wiresnake.ui.boss.design import Design, describe
from wiresnake.ui.boss.desks.business import Survey, Visit
from wiresnake.ui.boss.desks.comparing import BATCH, Comparing
from wiresnake.ui.boss.desks.desk import Desk, Trainee
from wiresnake.ui.boss.rating import INHERITED, Ratings, Reel

# What can be compared, with each button's label and description.
_PAIRINGS: dict[tuple[Reel, Reel], tuple[str, str]] = {
    ("old", "old"): ("Rate more old clips", "clips from the last boss's library"),
    ("latest", "old"): ("Rate this snake against old clips", "the snake in the yard, and an old clip"),
    ("latest", "latest"): ("Rate this snake against itself", "two games by the snake in the yard"),
}


class RatingDesk(Desk):
    def __init__(self, visit: Visit, design: Design | None = None) -> None:
        """Set up the screen. A `design` from a link or a file is trained at once.

        Its comparisons were not saved, so the next rating replaces it.
        """
        self._design = design
        self._source = "As saved" if design else f"From {count(INHERITED, 'comparison')}"
        self._ignored = 0  # Of the player's ratings.
        self._ratings: Ratings | None = None
        self._rate_buttons = {
            reels: Go(label, f"Compare {BATCH} pairs: {detail}.", None) for reels, (label, detail) in _PAIRINGS.items()
        }
        super().__init__(visit, list(self._rate_buttons.values()))
        if design:
            self.train()

    @property
    def design(self) -> Design:
        return self._design or self.level.first_design

    def receive(self, survey: Survey) -> None:
        self._ratings = survey.ratings
        self._design = self._design or survey.design
        super().receive(survey)
        self._unlock()

    def show(self, trainee: Trainee) -> None:
        super().show(trainee)
        self._unlock()

    def _unlock(self) -> None:
        """Enable the rating buttons, once there are both the old clips and a trained snake."""
        if self._ratings and self.trainee:
            for reels, button in self._rate_buttons.items():
                button.to = partial(self._compare, self._ratings, reels)

    def _compare(self, ratings: Ratings, reels: tuple[Reel, Reel]) -> Screen:
        assert self.trainee
        ratings.reels["latest"] = finish(ratings.film(self.trainee.bred.learner))  # 2,000 moves at most.
        return Comparing(self.stage, ratings, reels, partial(self._refit, ratings))

    def _refit(self, ratings: Ratings) -> None:
        self._design = ratings.design()
        heeded = len(ratings.heeded())
        self._source = f"From {count(heeded, 'comparison')}"
        self._ignored = len(ratings.comparisons) - heeded
        self.selected = len(self._rate_buttons)  # Train.

    def _discard(self, ratings: Ratings) -> None:
        del ratings.comparisons[INHERITED:]
        self._refit(ratings)

    def extra_actions(self) -> list[KeyAction]:
        if not (self._ratings and self._ignored):
            return super().extra_actions()
        return [KeyAction(("r",), "discard ratings", partial(self._discard, self._ratings)), *super().extra_actions()]

    def notes(self) -> Block:
        if not self._ratings:
            return ()
        world = self.level.world_for(self.design)
        assert world.pay

        rows = tuple(
            Row((name, signed(round(world.pay.swallow + world.pay.growth * food.grows, 1))))
            for name, food in (("an apple", world.red), ("a pill", world.blue))
            if food
        )
        pay = Text(f"{self._source}, the model's pay is: {describe(self.design)}.", "observed", bold=True)
        return Panel((pay, self._doubt(), Table(("Food", "Pay"), "lr", rows)), 0.8)

    def _doubt(self) -> Block:
        if not self._ignored:
            return ()
        doubt = f"Your ratings look like coin tosses, so it ignores all {self._ignored}. Rate more, or discard them."
        return Text(doubt, "warning")
