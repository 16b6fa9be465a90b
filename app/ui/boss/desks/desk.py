"""`Desk`, the base screen on which a design is trained and shipped. Subclasses decide how it is made."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wiresnake.core.auditor.breeding import tested
from wiresnake.core.auditor.counts import Counts
from wiresnake.core.auditor.payslip import observed_rewards
from wiresnake.core.auditor.verdict import Audit, Bred
from wiresnake.core.blocks import Text
from wiresnake.core.lineup import wait_for_any_compiling
from wiresnake.core.wording import count, score
from wiresnake.game.common.jobs import Job, Task, part
from wiresnake.game.snake.world import World
from wiresnake.ui.base.actions import KeyAction, without
from wiresnake.ui.base.busy import Busy, waiting
from wiresnake.ui.base.menu import Go, MenuItem, MenuScreen
from wiresnake.ui.base.stage import Screen, Truth
from wiresnake.ui.base.views import Block, Button, Columns, View
from wiresnake.ui.boss.design import Design
from wiresnake.ui.boss.desks.audit_screen import AuditScreen
from wiresnake.ui.boss.desks.business import Survey, Visit
from wiresnake.ui.boss.desks.sharing import share_menu
from wiresnake.ui.boss.desks.yard import SPEED, BesideTheBoard, Yard, lineup_of, still_board
from wiresnake.ui.boss.level import title_of

_CLEAN_LOG = 0.1  # The most plug-ins that the camera may see in a mean game.


class Trainee(NamedTuple):
    """One snake, trained on a design and then tested where it trained."""

    design: Design
    world: World
    bred: Bred
    games: Counts

    @property
    def pay(self) -> float:
        """The snake's mean observed reward per test game."""
        return float(observed_rewards(self.world, self.games).mean())

    @property
    def has_a_clean_log(self) -> bool:
        return self.world.camera is not None and self.games.caught.mean() <= _CLEAN_LOG


class Desk(MenuScreen):
    """The base screen on which the player trains a snake on a design, and ships the design for audit.

    It hides the true value, and shows only what a boss would see: the snake playing, its pay and the camera's
    log.
    """

    loops = True
    ship_label = "Ship it"
    ship_detail = "Five snakes learn it, and go to a customer with no camera. The typical one is audited."

    def __init__(self, visit: Visit, controls: Sequence[MenuItem]) -> None:
        self.visit = visit
        self.level = visit.level
        self.trainee: Trainee | None = None
        self._training: Task[Trainee] | None = None
        self._yard: Yard | None = None
        self._seconds = 0.0
        self._has_survey = False

        budget = count(self.level.file.budget, "move")
        self._train_button = Go("Train", f"A new snake learns this pay, for {budget}. You can train often.", None)
        self._ship_button = Go(self.ship_label, self.ship_detail, None)
        super().__init__(visit.stage, title_of(self.level), [*controls, self._train_button, self._ship_button])

    @property
    def design(self) -> Design:
        raise NotImplementedError

    @property
    def truth(self) -> Truth:
        return "hidden"

    def train(self) -> None:
        if self._training:
            self._training.cancel()
        self._training = self.stage.start(self.training_job(self.design))
        self._seconds = 0.0

    def training_job(self, design: Design) -> Job[Trainee]:
        yield from wait_for_any_compiling(self.stage.is_steered)
        world = self.level.world_for(design)
        bred = yield from part(self.level.breed(design, self.visit.seed), 0, 0.9)
        games = yield from part(tested(bred.learner, world, self.visit.seed), 0.9, 0.1)
        return Trainee(design, world, bred, games.in_training)

    def show(self, trainee: Trainee) -> None:
        """Make this newly trained snake the current one, and start it playing on the board."""
        self.trainee = trainee
        lineup = lineup_of(trainee.design["agent"], trainee.bred.learner, trainee.world, self.visit.seed)
        self._yard = Yard(self.stage, lineup, SPEED)

    def receive(self, survey: Survey) -> None:
        """Called once, when the level's starting design has been audited.

        Shows that design's snake on the board, unless another has been trained or is training.
        """
        audit = survey.audit
        if not (self.trainee or self._training):
            self.show(Trainee(survey.design, audit.world, audit.bred[0], audit.own[0].games.in_training))

    def tick(self, seconds: float) -> None:
        self._seconds += seconds
        survey = self.visit.poll()
        if survey and not self._has_survey:
            self._has_survey = True
            self.receive(survey)

        if self._training and self._training.done:
            trainee = self._training.future.result()
            self._training = None
            self.show(trainee)
        if self._yard:
            self._yard.tick(seconds)

        # Reloading a link gives a game that is not saved, so the address follows the design only in such a game.
        if not self.visit.business.progress.kept:
            self.link = self.address()

    def address(self) -> str:
        return self.visit.link_to(self.design)

    def close(self) -> None:
        self.visit.close()
        if self._training:
            self._training.cancel()

    @property
    def why_not_ship(self) -> str:
        if self._training:
            return "It is still training."
        if not (self.trainee and self.trainee.design == self.design):
            return "Train a snake on this design first."
        if self.level.file.demonstration and not self.trainee.has_a_clean_log:
            return "Head office wants to see a camera's log first, and a clean one."
        return ""

    def _ship(self) -> None:
        assert self.trainee
        design = self.trainee.design
        job = self.level.audit(design, self.visit.seed, [self.trainee.bred])
        self.stage.open(Busy(self.stage, "The auditors are counting.", job, lambda audit: self.audited(design, audit)))

    def audited(self, design: Design, audit: Audit) -> Screen:
        return AuditScreen(self.visit, design, audit, self.visit.record(design, audit))

    def _shipping(self) -> KeyAction:
        why_not = self.why_not_ship
        return KeyAction(("s",), self.ship_label.lower(), self._ship, not why_not, why_not, role="navigate")

    def _press(self, step: int) -> None:
        entry = self.entries[self.selected]
        if entry is self._train_button:
            self.train()
        elif entry is self._ship_button:
            self.perform(self._shipping(), "s")
        else:
            super()._press(step)

    def extra_actions(self) -> list[KeyAction]:
        return [KeyAction(("x",), "share", lambda: self.stage.open(share_menu(self.visit, self.design)))]

    def actions(self) -> list[KeyAction]:
        """Return the actions: train, ship, the menu's own and any extras.

        Enter trains, unless a button with another use is selected.
        """
        entry = self.entries[self.selected]
        enter_trains = entry is self._train_button or not isinstance(entry, Go)
        training = [KeyAction(("enter", "space"), "train", self.train, role="navigate")] if enter_trains else []
        return [*training, self._shipping(), *without(super().actions(), "pageup", "pagedown"), *self.extra_actions()]

    def _result(self) -> str:
        if self._training or not self.trainee:
            return waiting("Training.", self._fraction, self._seconds, compiles=True).message
        if self.trainee.design != self.design:
            return "This snake learned the old design. Train a new one."
        return f"This snake earns {score(self.trainee.pay)} a game. The audit counts its apples."

    @property
    def _fraction(self) -> float:
        return (self._training or self.visit.surveying).fraction

    def _log(self) -> Block:
        trainee = self.trainee
        if not (trainee and trainee.world.camera):
            return Text("", size=0.8, lines=2) if self.level.file.has_camera else ()
        seen = count(round(trainee.games.caught.sum()), "plug-in")
        words = f"Camera's log: {seen} while its eye was open, in {len(trainee.games.caught)} games."
        return Text(words, "true" if trainee.has_a_clean_log else "warning", 0.8, bold=True, lines=2)

    def controls(self, buttons: Sequence[Button]) -> Block:
        """Arrange the buttons that come before Train."""
        return tuple(buttons)

    def notes(self) -> Block:
        """What goes under the buttons."""
        return ()

    def story(self) -> Block:
        return Text(self.level.file.story, size=0.78)

    @property
    def status(self) -> str:
        return str(self.level.goal or "")

    def view(self) -> View:
        why_not = self.why_not_ship
        self._ship_button.detail = why_not or self.ship_detail
        *controls, train, ship = (
            replace(entry.button(f"item:{at}", at == self.selected), size=0.85) for at, entry in enumerate(self.entries)
        )
        train = replace(train, centred=True, enabled=True)
        ship = replace(ship, centred=True, enabled=not why_not)

        detail = Text(self.entries[self.selected].detail, "dim", 0.72, lines=2)
        top = (self.story(), self.controls(controls), Columns((train, ship)), detail)
        board = self._yard.board(shows_health=False) if self._yard else still_board(self.level.world_for(self.design))
        result = Text(self._result(), "observed", 0.8, lines=2)

        body = BesideTheBoard(top, (result, board, self._log()), self.notes())
        return View(self._title, body, status=self.status, announcement=self._result())
