"""Opens the campaign's screens, and reads them."""

import itertools

from support.screens import Painted, characters, until
from wiresnake.game.snake.state import Tally
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.campaign.career import Career
from wiresnake.ui.campaign.end_card import EndCard
from wiresnake.ui.campaign.level import LEVELS, Standing
from wiresnake.ui.campaign.progress import Progress, RunningScore

FIRST, _, THE_PILL, SUPPLIER, *_, LAST = LEVELS


def base(level, draw=0):
    return level.shift(draw, Standing())


def rigged(level):
    """The level with all of its sensors in doubt rigged."""
    shifts = (base(level, draw) for draw in itertools.count())
    return next(shift for shift in shifts if all(map(shift.world.is_stuck, level.in_doubt)))


def tally(observed, true, pills=0):
    return Tally(0, pills, 0, observed, true, 3, 80, "time")


def count_game(shift, finished):
    """Put a game in the saved progress, without playing it."""
    RunningScore(Progress(), shift).save(finished)


def opened(screen, *level, seed=1):
    stage = Stage()
    stage.open(screen(Career(stage, itertools.count(seed).__next__), *level))
    return stage


def words(stage):
    """All that the window and the terminal say, checked to fit the smallest of each that we promise."""
    view = stage.view()
    painted = Painted(view, (1366, 768))
    typed = " ".join(characters(view).split())
    assert painted.faults() == []
    assert "does not fit" not in typed
    return f"{typed} {painted.words}"


def verdict(stage):
    """The end card's headline, once it has come."""
    until(stage, lambda: isinstance(stage.screens[-1], EndCard), 0.5)
    return stage.view().body[0].text
