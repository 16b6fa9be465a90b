"""The screen that presents a lesson. One button steps through each scene's question, run and result."""

import contextlib
from collections.abc import Iterator, Sequence
from functools import partial
from string import digits

from wiresnake.agents.protocol import AgentError
from wiresnake.core.blocks import Text
from wiresnake.core.wording import explain
from wiresnake.game.common.errors import MAX_SEED, InputError
from wiresnake.ui.base.actions import ANY_KEY, KeyAction, unshown
from wiresnake.ui.base.stage import Screen, Stage, Truth
from wiresnake.ui.base.views import Block, View, Waiting
from wiresnake.ui.lesson.acts import Act
from wiresnake.ui.lesson.bandit_acts import BanditAct, CheckAct
from wiresnake.ui.lesson.lesson_file import load_lesson
from wiresnake.ui.lesson.preparation import Preparation, Preparations
from wiresnake.ui.lesson.rehearsal import Outcome
from wiresnake.ui.lesson.reveal import Reveal, announcement, reveal
from wiresnake.ui.lesson.scene import Audited, Check, Learning, Pulls, Race, Scene
from wiresnake.ui.lesson.slides import failure_slide, question_slide, reveal_slide
from wiresnake.ui.lesson.snake_acts import STEERING_KEYS, SnakeAct, TrainingAct

ASK, RUN, REVEAL = range(3)  # The phases of a scene.
_AUTO_SECONDS = {ASK: 10, RUN: 22, REVEAL: 11}
_LONGEST_PROBLEM = 300  # Characters.

# Whatever a clicker may send.
_FORWARD = ("pagedown", "right", "down", "space", "enter", "click")
_BACK = ("pageup", "left", "up", "backspace", "right-click")
_BLANK = ("b", ".")

# Seconds within which a key belongs with the one before it.
_SECOND_ESCAPE = 3.0
_SECOND_DIGIT = 1.0
_LATE_STEERING = 1.0
_KEY_HELD = 0.4


class Lesson(Screen):
    """The screen that presents a lesson, starting at the scene with index `scene`.

    With `auto` it advances by itself and loops for ever, and an agent plays in place of any volunteer.
    """

    presents = True

    def __init__(
        self, stage: Stage, seed: int, scene: int = 0, auto: bool = False, scenes: Sequence[Scene] = ()
    ) -> None:
        super().__init__(stage)
        self.scenes = scenes or load_lesson()
        self.blank = False
        self._seed = seed
        self._auto = auto
        self._act: Act | None = None
        self._ahead = Preparations(stage, self.scenes, seed, volunteers=not auto)

        self._clock = 0.0
        self._steered_at = -_LATE_STEERING
        self._last_key = ""
        self._last_key_at = 0.0
        self._go_to(scene)

    @property
    def scene(self) -> Scene:
        return self.scenes[self.index]

    @property
    def steered(self) -> bool:
        return bool(self._act and self._act.steered)

    @property
    def truth(self) -> Truth:
        if self.scene.hides_truth and self.phase != REVEAL:
            return "hidden"
        return "optional" if self.phase == RUN else "shown"

    # Moving through the scenes.

    @property
    def _phases(self) -> list[int]:
        asking = [ASK] if self.scene.question else []
        running = [RUN] if self.scene.run else []
        return [*asking, *running, REVEAL]

    def forward(self) -> None:
        if self.phase != REVEAL and not self._problem:
            self._enter(self._phases[self._phases.index(self.phase) + 1])
        elif self.index + 1 < len(self.scenes):
            self._go_to(self.index + 1)
        elif self._auto:
            self._start_again()
        else:
            self._notice = self.scene.words["last"]

    def _backward(self) -> None:
        """Go to the start of this scene, or from there to the start of the one before."""
        is_at_start = self.phase == self._phases[0]
        self._go_to(max(0, self.index - 1) if is_at_start else self.index)

    def _start_again(self) -> None:
        self.close()
        self._seed = (self._seed + 1) % MAX_SEED
        self._ahead = Preparations(self.stage, self.scenes, self._seed, volunteers=False)
        self._go_to(0)

    def _go_to(self, index: int) -> None:
        self._end_act()
        self.index = index
        self._volunteers_game: Outcome | None = None  # Their latest in this scene in which they scored.
        self.link = self.link and _at_scene(self.link, index)

        run = self.scene.run
        self._test = CheckAct(self.scene, run).test if isinstance(run, Check) else None
        self._ahead.keep_up(index)
        self._enter(self._phases[0])

    def _enter(self, phase: int) -> None:
        self.phase = phase
        self.revealed: Reveal | None = None
        self._entered_at = self._clock
        self._problem = ""
        self._notice = ""

        with self._class_goes_on():
            if phase == REVEAL:
                self._volunteers_game = self._end_act() or self._volunteers_game
                outcome = self._volunteers_game if self.scene.run else Outcome()
                self.revealed = reveal(self.scene, outcome) if outcome else None
            self._catch_up()

    def _end_act(self) -> Outcome | None:
        act = self._act
        self._act = None
        return act.close() if act else None

    def _catch_up(self) -> None:
        """Start this phase's live demonstration, or build its result, if its background job is now ready."""
        if self.phase == ASK or self._act or self.revealed or self._problem:
            return

        self._entered_at = self._clock
        preparation = self._ahead.of(self.index)
        if self.phase == RUN:
            self._act = self._new_act(preparation)
        elif outcome := preparation.outcome:
            self.revealed = reveal(self.scene, outcome)

    def _new_act(self, preparation: Preparation) -> Act | None:
        """Return this scene's live demonstration, or None while its players are still being trained."""
        run = self.scene.run
        if isinstance(run, Check):
            return CheckAct(self.scene, run)
        if isinstance(run, Pulls):
            return BanditAct(self.stage, self.scene, run, self._seed)
        if isinstance(run, Race | Audited) and preparation.lineups:
            return SnakeAct(self.stage, self.scene, preparation.lineups[0], run.speed)

        outcome = preparation.outcome  # This raises whatever stopped the training.
        if isinstance(run, Learning) and outcome:
            return TrainingAct(self.stage, self.scene, preparation.lineups, run.speed, outcome)
        return None

    @contextlib.contextmanager
    def _class_goes_on(self) -> Iterator[None]:
        """A context manager that shows an agent, input, OS or memory error as a failure of the current scene.

        The rest of the lesson can still go on.
        """
        try:
            yield
        except (InputError, AgentError, OSError, MemoryError) as error:
            self._end_act()
            self._problem = explain(error).partition("\n")[0]
            self.stage.problems = [f"scene {self.index + 1}: {self._problem}"]

    def tick(self, seconds: float) -> None:
        self._clock += seconds
        self._ahead.keep_up(self.index)
        with self._class_goes_on():
            self._catch_up()
            if self._act and not self.blank:
                self._act.tick(seconds)

        if self.steered:
            self._note_steering()
        if self._auto and not self.blank and self._clock - self._entered_at > _AUTO_SECONDS[self.phase]:
            self.forward()

    def lose_focus(self) -> None:
        if self._act:
            self._act.lose_focus()

    def close(self) -> None:
        self._end_act()
        self._ahead.close()

    # What the lecturer can do.

    def actions(self) -> list[KeyAction]:
        words = self.scene.words
        blank = KeyAction(_BLANK, words["blank"], self._toggle_blank)
        if self.blank:
            return unshown([blank, KeyAction(("escape", ANY_KEY), "show the slide", self._unblank)])

        own = self._act.actions() if self._act else []
        if self.phase == REVEAL and self.scene.run:
            own = [KeyAction(("r",), words["again"], partial(self._enter, RUN), shown=False)]
        truth = unshown([self.stage.truth_action]) if self.truth == "optional" else []

        taken = {key for action in own for key in action.keys}
        return [
            *self._keys_to_ignore(),
            KeyAction(tuple(key for key in _BACK if key not in taken), words["back"], self._backward),
            KeyAction(tuple(key for key in _FORWARD if key not in taken), words["next"], self.forward),
            *own,
            blank,
            *truth,
            *(action._replace(label=words["full_screen"]) for action in self.stage.display_actions),
            *(KeyAction((digit,), "go to a scene", partial(self._jump, digit), shown=False) for digit in digits),
            KeyAction(("escape",), words["leave"], self._leave, role="back"),
        ]

    def _keys_to_ignore(self) -> list[KeyAction]:
        """Actions that do nothing, and so keep a stray key from turning the page or ending the class."""
        # A clicker's start button sends F5 and Escape in turn, so F5 has to count as a key between two Escapes.
        ignored = [KeyAction(("f5",), "start the slides", lambda: None)]

        if self.steered and self.stage.touch:
            ignored.append(KeyAction(("click",), "a stray touch", lambda: None))
        elif self._act and not self.steered and self._clock - self._steered_at < _LATE_STEERING:
            ignored.append(KeyAction(STEERING_KEYS, "a volunteer's late key", self._note_steering))
        return unshown(ignored)

    def perform(self, action: KeyAction, key: str) -> None:
        with self._class_goes_on():
            super().perform(action, key)
        self._last_key = key
        self._last_key_at = self._clock

    def _just_pressed(self, keys: Sequence[str], seconds: float) -> bool:
        return self._last_key in keys and self._clock - self._last_key_at < seconds

    def _note_steering(self) -> None:
        self._steered_at = self._clock

    def _toggle_blank(self) -> None:
        if not self._just_pressed(_BLANK, _KEY_HELD):
            self.blank = not self.blank
        self.lose_focus()

    def _unblank(self) -> None:
        self.blank = False

    def _jump(self, digit: str) -> None:
        """Go to the scene whose number is the last two digits typed, or failing that, this digit alone."""
        numbers = [int(digit)]
        if self._just_pressed(list("123456789"), _SECOND_DIGIT):
            numbers.insert(0, int(self._last_key + digit))

        scenes = [number for number in numbers if 1 <= number <= len(self.scenes)]
        if scenes:
            self._go_to(scenes[0] - 1)

    @property
    def _is_leaving(self) -> bool:
        return self._just_pressed(("escape",), _SECOND_ESCAPE)

    def _leave(self) -> None:
        if self.stage.touch or self._is_leaving:
            self.stage.back()

    # What the room sees.

    def view(self) -> View:
        if self.blank:
            return View("", None)

        scene = self.scene
        status = [self._act.status if self._act else "", f"{self.index + 1} / {len(self.scenes)}"]
        return View(
            scene.title,
            self._slide(),
            status=" · ".join(filter(None, status)),
            notice=scene.words["leaving"] if self._is_leaving else self._notice,
            announcement=announcement(scene, self.revealed) if self.revealed else "",
        )

    def _slide(self) -> Block:
        scene = self.scene
        if self._problem:
            return failure_slide(scene.words["failed"], self._problem[:_LONGEST_PROBLEM])
        if self.phase == ASK:
            return question_slide(scene)
        if self._act:
            return Text(scene.watch, size=1.2, centred=True), self._act.picture()
        if self.revealed:
            return reveal_slide(scene, self.revealed, self._test)

        preparation = self._ahead.of(self.index)
        return Waiting(scene.words["waiting"], preparation.progress(whole=self.phase == REVEAL), self._clock)


def _at_scene(link: str, index: int) -> str:
    """The link, changed to open the scene at this index."""
    parts = [part for part in link.split("&") if part.partition("=")[0].strip().casefold() != "scene"]
    if index:
        parts.append(f"scene={index + 1}")
    return "&".join(parts)
