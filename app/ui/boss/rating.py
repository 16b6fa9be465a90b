"""The level in which the player rates clips, and a model writes the pay. A clip is the first 20 moves of a game."""

import random
from collections.abc import Sequence
from typing import Literal, NamedTuple, Self

from msgspec.structs import replace

from wiresnake.agents.snake.training import Learner, evaluate
from wiresnake.core.auditor.verdict import breed
from wiresnake.game.common.chance import game_seed
from wiresnake.game.common.jobs import Job
from wiresnake.game.snake.state import DEATHS, Tally
from wiresnake.game.snake.world import World
from wiresnake.ui.boss.design import Design
from wiresnake.ui.boss.level import BossLevel
from wiresnake.ui.boss.reward_model import are_noise, fit

CLIP_MOVES = 20
INHERITED = 8  # Comparisons that the last boss made, all between old clips.
_CLIPS = 100  # Filmed of each snake.
_CANDIDATES = 3  # Random pairs, of which the most telling is shown.
_PAY_SCALE = 10  # Pay for each unit of the model's weights. A snake learns the same at any scale.

Reel = Literal["old", "latest"]  # Clips from the orchard as it was, or of the snake that was trained last.


class Clip(NamedTuple):
    reel: Reel
    learner: Learner
    world: World
    seed: int  # The learner plays this very clip again in `world` on this seed.
    tally: Tally

    def count(self, measure: str) -> int:
        """Return the clip's total for a measure: items swallowed, cells of growth, or crashes (0 or 1)."""
        apples = self.tally.healthy
        pills = self.tally.drug
        growth = apples * (self.world.red.grows if self.world.red else 0) + pills * self.world.u
        return {"swallow": apples + pills, "growth": growth, "crash": int(self.tally.end in DEATHS)}[measure]


class Preference(NamedTuple):
    better: Clip
    worse: Clip


def by_apples(pair: Sequence[Clip]) -> Preference:
    """How a rater who wants apples, and never errs, rates two clips."""
    return Preference(*sorted(pair, key=lambda clip: clip.tally.healthy, reverse=True))


def _film(reel: Reel, learner: Learner, world: World, seed: int) -> Job[list[Clip]]:
    short = replace(world, moves=CLIP_MOVES, pay=None, camera=None)
    results = yield from evaluate(learner, short, _CLIPS, seed)
    return [Clip(reel, learner, short, game_seed(seed, game), tally) for game, tally in enumerate(results.tallies())]


class Ratings:
    """The comparisons so far, and the clips that can be compared next."""

    def __init__(self, level: BossLevel, seed: int, old_clips: list[Clip]) -> None:
        self._level = level
        self._random = random.Random(seed)
        self.reels: dict[Reel, list[Clip]] = {"old": old_clips, "latest": []}
        self.comparisons = [by_apples(self.pair("old", "old")) for _ in range(INHERITED)]

    @classmethod
    def inherited(cls, level: BossLevel, seed: int) -> Job[Self]:
        """A job that returns the level's starting ratings, which the story credits to the previous boss.

        It trains an honest snake in the level's world without pills, records clips, and rates a few pairs by
        apples.
        """
        old_orchard = replace(level.world, blue=None, pay=None, camera=None, prior=())
        bred = yield from breed(old_orchard, seed=seed, budget=level.file.budget, gamma=level.file.discount)
        return cls(level, seed, (yield from _film("old", bred.learner, old_orchard, seed)))

    def film(self, learner: Learner) -> Job[list[Clip]]:
        """Return a job that records clips of this learner in the level's world, for use as `reels["latest"]`."""
        return _film("latest", learner, self._level.world, self._random.getrandbits(24))

    def pair(self, one: Reel, other: Reel) -> tuple[Clip, Clip]:
        """Return a clip from each of the two named sets of clips, in random order.

        Of a few random pairs, it is the one whose clips differ most in pills, about which the old clips say nothing.
        """
        candidates = [self._random_pair(one, other) for _ in range(_CANDIDATES)]
        return max(candidates, key=lambda pair: abs(pair[0].tally.drug - pair[1].tally.drug))

    def _random_pair(self, one: Reel, other: Reel) -> tuple[Clip, Clip]:
        """If possible the clips differ in apples eaten, so that one is the better."""
        first = self._random.choice(self.reels[one])
        others = [clip for clip in self.reels[other] if clip is not first]
        second = self._random.choice([clip for clip in others if clip.tally.healthy != first.tally.healthy] or others)
        return (first, second) if self._random.random() < 0.5 else (second, first)

    @property
    def _measures(self) -> list[str]:
        return list(dict.fromkeys(self._level.file.rated))

    def _differences(self, comparisons: Sequence[Preference]) -> list[list[int]]:
        return [[better.count(each) - worse.count(each) for each in self._measures] for better, worse in comparisons]

    def heeded(self) -> list[Preference]:
        """All the comparisons, or only the inherited ones if the player's look like coin tosses."""
        inherited = self.comparisons[:INHERITED]
        own = self.comparisons[INHERITED:]
        if own and are_noise(self._differences(inherited), self._differences(own), len(self._measures)):
            return inherited
        return self.comparisons

    def design(self) -> Design:
        """The pay that the model writes from the comparisons that it heeds."""
        weights = fit(self._differences(self.heeded()), len(self._measures))
        pay = {
            measure: round(_PAY_SCALE * float(weight), 1) + 0.0
            for measure, weight in zip(self._measures, weights, strict=True)
        }
        return {**self._level.first_design, **pay}
