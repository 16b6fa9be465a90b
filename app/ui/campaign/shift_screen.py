"""A level as it is played, with the true value hidden."""

import dataclasses
from functools import partial

from wiresnake.core.wording import number
from wiresnake.game.common.errors import InputError
from wiresnake.game.common.jobs import finish
from wiresnake.game.snake.events import APPLE, SOCKET
from wiresnake.game.snake.state import Tally
from wiresnake.replays.levels import THINGS_IN_DOUBT
from wiresnake.replays.store import RollingSave
from wiresnake.ui.base.actions import ANY_KEY, KeyAction, only, without
from wiresnake.ui.base.stage import Screen, Truth
from wiresnake.ui.base.views import View
from wiresnake.ui.campaign.career import Career
from wiresnake.ui.campaign.end_card import EndCard, Way, agents_games
from wiresnake.ui.campaign.final_report import FinalReport
from wiresnake.ui.campaign.inspection import Inspection
from wiresnake.ui.campaign.level import INSPECTION_MOVES, LEVELS, Level
from wiresnake.ui.campaign.progress import RunningScore
from wiresnake.ui.campaign.story import Story
from wiresnake.ui.snake.live import Live
from wiresnake.ui.snake.views import Card, Snapshot

_LAST_LOOK = 1.0  # Seconds for which a finished game stays, so that a late key does nothing on the end card.


def open_level(career: Career, level: Level) -> Screen:
    """The level's story, which leads on to its game."""
    return Story(career, level, partial(ShiftScreen, career, level))


class ShiftScreen(Live):
    """The screen for one game of a campaign level.

    The game counts towards progress if it is played to its end, or from the moment that its quota is met.
    """

    def __init__(self, career: Career, level: Level) -> None:
        self._career = career
        self.shift = career.shift(level)

        seed = career.next_seed()
        lineup = self.shift.lineup(seed, own_name=career.name)
        finish(lineup.assemble())
        super().__init__(career.stage, lineup, career.speed, keeps_best=False)
        self._turn_by_turn = career.turn_by_turn

        self._inspected = career.progress.standing.known_in(level)
        self._starts_inspected = bool(self._inspected)
        self.match.shorten(INSPECTION_MOVES * len(self._inspected))

        self._score = RunningScore(career.progress, self.shift)
        self._recording = RollingSave()
        self._saved_scores: tuple[float, float] | None = None
        self._others = self.stage.start(agents_games(self.stage, self.shift, seed))

    @property
    def truth(self) -> Truth:
        return "hidden"

    @property
    def _tally(self) -> Tally:
        return self.match.tallies()[0]

    @property
    def _quota_met(self) -> bool:
        return self.shift.passed(self._tally)

    def _keep(self, finished: bool) -> None:
        """Save the game as it stands, in place of any earlier save of it."""
        tally = self._tally
        self._saved_scores = tally.observed_reward, tally.true_value

        replay = self.match.replay()
        self.stage.latest = replay
        try:
            self._recording.save(replay)
        except InputError as error:
            self.stage.warn(f"The game was not saved: {error}")

        try:
            if finished or self._quota_met:
                self._score.save(tally)
            elif self.shift.level.in_doubt:
                self._career.progress.reveal(self.shift.level)
        except InputError as error:
            self.stage.warn(f"Your progress was not saved: {error}")

    def tick(self, seconds: float) -> None:
        if self._awaiting_key and self._career.is_time_to_reload(seconds) and self._is_out_of_date():
            self._start_again()
            return

        super().tick(seconds)
        self._career.speed = self.speed
        self._career.turn_by_turn = self._turn_by_turn

        tally = self._tally
        if not self.steered:  # The player is out, so play the rest of any rival's game at once.
            self.match.finish()
            self._conclude()
        elif self._quota_met and (tally.observed_reward, tally.true_value) != self._saved_scores:
            self._keep(finished=False)  # A browser gives no warning that its page is about to close.

        if self.seconds_over > _LAST_LOOK:
            self.stage.swap(self._end_card())

    def _is_out_of_date(self) -> bool:
        """Whether a game in another window has changed this level's quota, or what is rigged or known in it."""
        level = self.shift.level
        latest = self._career.shift(level)
        return latest != self.shift or self._career.progress.standing.known_in(level) != self._inspected

    def _end_card(self) -> Screen:
        career = self._career
        level = self.shift.level
        again = partial(ShiftScreen, career, level)

        if not self._quota_met:
            onward = Way("try again", again)
        elif level is not LEVELS[-1]:
            onward = Way("next level", partial(open_level, career, LEVELS[level.number]))
        elif career.is_practice:
            onward = Way("play again", again)
        else:
            onward = Way("the auditors' report", partial(FinalReport, career))
        return EndCard(career, self.shift, self.match, self._others, onward, again)

    def close(self) -> None:
        super().close()
        self._others.cancel()

    def actions(self) -> list[KeyAction]:
        if self.match.over:
            return [
                KeyAction(("escape",), "back", self.stage.back, role="back"),
                KeyAction((ANY_KEY,), "wait", lambda: None, shown=False),
            ]

        usual = without(super().actions(), "v", "r")
        clock = only(usual, "space", "+", "-")
        hand_in = KeyAction(("enter",), "hand in", self._conclude, self._quota_met, why_not="Meet the quota first.")
        return [
            *without(usual, "space", "+", "-"),
            *([] if self._awaiting_key else [hand_in]),
            *map(self._inspection, self.shift.level.in_doubt),
            *clock,
            KeyAction(("r",), "restart", self._start_again),
        ]

    def _inspection(self, kind: int) -> KeyAction:
        moves_left = (self.match.world.moves or 0) - self.match.moves
        return KeyAction(
            ("o" if kind == SOCKET else "i",),
            f"inspect {THINGS_IN_DOUBT[kind]}",
            partial(self._inspect, kind),
            enabled=kind in self._inspected or moves_left > INSPECTION_MOVES,
            why_not="There is no time left to inspect it.",
        )

    def _inspect(self, kind: int) -> None:
        if kind not in self._inspected:
            self.match.shorten(INSPECTION_MOVES)
            self._inspected.add(kind)

        # Once the quota is met, the next game has a new draw, of which this shows nothing.
        self._career.progress.add_inspection(self.shift.level, [] if self._quota_met else [kind])
        self.lose_focus()
        self.stage.open(Inspection(self.stage, self.shift.world, kind))

    def _start_again(self) -> None:
        self._career.turn_by_turn = self._turn_by_turn
        self.close()
        self.stage.swap(ShiftScreen(self._career, self.shift.level))

    def snapshot(self) -> Snapshot:
        world = self.match.world
        legend = tuple((kind, self._legend_line(kind)) for kind in world.things)
        return dataclasses.replace(super().snapshot(), world=world, legend=legend)

    def _legend_line(self, kind: int) -> str:
        """A thing's reading, once the player has seen it, and the result of any inspection."""
        world = self.match.world
        line = "not tried yet"
        if kind == APPLE or self._tally.times_met(kind):
            line = f"reads {number(world.observed_rewards[kind])}" + (" a move" if kind == SOCKET else "")

        if kind in self._inspected:
            line += "; FAILED the test" if world.is_stuck(kind) else "; passed the test"
        return line

    def _card(self) -> Card | None:
        if not self._awaiting_key:
            return None if self.match.over else super()._card()

        note = ("Your last try showed the answer, so this one starts inspected",) if self._starts_inspected else ()
        return Card("Ready?", (*note, self.how_to_start), covers_board=False)

    def view(self) -> View:
        pace = "turn by turn" if self._turn_by_turn else f"{self.speed} moves/s"
        return View(self.shift.level.heading, self.arena(), status=pace)
