"""Screens, and the stage that stacks them. A display gives the stage input and time, and shows its view."""

from __future__ import annotations

import gc
import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeVar, final

from wiresnake.agents.protocol import AgentError
from wiresnake.core.blocks import Code, Page, Text
from wiresnake.core.wording import explain
from wiresnake.game.common.errors import InputError
from wiresnake.game.common.files import make_folder, write_file
from wiresnake.game.common.jobs import Job, Task
from wiresnake.replays.bandit import BanditReplay
from wiresnake.replays.playback import Playback
from wiresnake.replays.store import Replay, save_replay, store_folder
from wiresnake.ui.base.actions import WASD, KeyAction, action_for, hints_for, without_characters
from wiresnake.ui.base.views import View


@dataclass(frozen=True)
class Export:
    """A request to write a game to a file."""

    game: Playback | BanditReplay
    path: Path  # Its ending says whether to write the replay itself, a page, a GIF or a PNG.
    move: int | None = None  # The move, or the bandit's round, that a PNG shows. With None, it shows the end.
    bare: bool = False  # Leave out the title and the scrub bar.
    light: bool = False  # Use a white background.
    force: bool = False  # Replace a file that is already there.


T = TypeVar("T")
Exporter = Callable[[Export], Job[None]]
SavePicture = Callable[[View, Path], None]

# What a screen does about the true value: it has none to show, T shows and hides it, or it is always hidden or shown.
Truth = Literal["absent", "optional", "hidden", "shown"]

_NOTICE_SECONDS = 6
_WORK_SECONDS = 0.003  # Of each frame that go to a job, where there are no threads.
_PAGE_LINES = 8  # How far Page Up and Page Down scroll.
_MUTED = "muted"  # An empty file in the store, there while the sound is off.
_REPEATING = ("up", "down", "left", "right", "n", ".", ",")
_REPEATING_IN_A_TALK = ("n", ",")  # The others turn or blank a slide, which should happen once.


def _no_pictures(*_: object) -> NoReturn:
    raise InputError("this display cannot make pictures")


class Screen:
    """What the user is looking at. It declares its actions, lets time pass, and describes itself as a view."""

    has_sound = False  # If so, the hints include the key that mutes.
    scrolls = False  # If so, the hints include the keys that scroll.
    loops = False  # If so, games play on it unasked, and P pauses them.
    takes_text = False  # If so, what is typed goes to `insert`, and only named keys count as keys.
    presents = False  # If so, a presenter's remote drives it: a held key counts once, and F5 asks for the full screen.
    retry: Callable[[], Screen] | None = None  # Makes the screen afresh. If it fails, the user is offered this.
    link = ""  # What follows the # in the address that opens it in a browser.

    def __init__(self, stage: Stage) -> None:
        self.stage = stage

    def view(self) -> View:
        raise NotImplementedError

    def actions(self) -> list[KeyAction]:
        """What the user can do now, in the order of the hints. The stage adds the actions that all screens share."""
        return []

    def perform(self, action: KeyAction, key: str) -> None:
        """Carry out one of this screen's actions, which `key` asked for."""
        if action.enabled:
            action.do()
        elif action.why_not:
            self.stage.tell(action.why_not)

    @final
    def key(self, key: str) -> bool:
        """Do this screen's own action for the key. Returns whether it has one."""
        action = action_for(self.actions(), key)
        if action:
            self.perform(action, key)
        return action is not None

    @property
    def truth(self) -> Truth:
        return "absent"

    @property
    def show_truth(self) -> bool:
        """Whether this screen's view may include true values. Views must use this, not `Stage.show_truth`."""
        if self.truth in ("hidden", "shown"):
            return self.truth == "shown"
        return self.stage.show_truth

    def point(self, target: str, fraction: float) -> None:
        """Called when the block that has this target is pressed. `Button` says what the fraction is."""

    def hover(self, target: str) -> None:
        """Called when the mouse, or a web page's focus, is on the block that has this target."""

    def insert(self, typed: str) -> None:
        """Called with text that has been typed or pasted."""

    def write(self, text: str) -> None:
        """Called with the whole of a text box's new text, by a display that does the editing itself."""

    def tick(self, seconds: float) -> None:
        """Called once a frame while this screen is on top, with the time since the last frame."""

    @property
    def steered(self) -> bool:
        """Whether a person is steering a snake here."""
        return False

    def lose_focus(self) -> None:
        """Called when the user can no longer see or steer this screen, as when another window comes in front."""

    def close(self) -> None:
        """Called when the user leaves this screen, for it to save its game and cancel its jobs."""


class Stage:
    def __init__(
        self, in_terminal: bool = False, save_picture: SavePicture = _no_pictures, threads: bool = True
    ) -> None:
        # What the display is like, and what it can do.
        self.in_terminal = in_terminal
        self.in_browser = False
        self.touch = False
        self.reduced_motion = False  # The user has asked that nothing moves just for show.
        self.save_picture = save_picture
        self.export: Exporter = _no_pictures
        self.display_actions: Sequence[KeyAction] = ()  # What it adds to every screen, such as full screen.

        # What the user has done.
        self.screens: list[Screen] = []
        self.show_truth = True  # On the screens where that is optional.
        self.muted = os.path.lexists(store_folder() / _MUTED)
        self.loops_paused = False  # On the screens where games play unasked.
        self.scroll = 0.0  # How far down a long page is scrolled. The display keeps it within the page.
        self.latest: Replay | None = None  # The last game to end here, whether or not it could be saved.
        self.interrupted = False  # Set from a signal handler, which may not safely do more.

        # What to print once the display has closed.
        self.failure: Exception | None = None  # The error that ended the last screen.
        self.problems: list[str] = []  # Warnings.

        self._threads = threads
        self._tasks: list[Task[Any]] = []
        self._notice = ""
        self._notice_age = 0.0

    # What screens call.

    def open(self, screen: Screen) -> None:
        """Put a screen on top of the current one."""
        self.screens.append(screen)
        self.scroll = 0
        self._notice = ""

    def swap(self, screen: Screen) -> None:
        """Put a screen in the place of the current one, which is not closed."""
        screen.link = screen.link or self.screens[-1].link
        self.screens[-1] = screen
        self.scroll = 0

    def back(self) -> None:
        """Close the current screen, and return to the one beneath it."""
        self.screens.pop().close()
        self.scroll = 0

    def quit(self) -> None:
        while self.screens:
            self.back()

    def start(self, job: Job[T]) -> Task[T]:
        """Run a job in the background: on a thread, or where there are none, between frames."""
        task = Task(job)
        self._tasks.append(task)
        if self._threads:
            task.start_thread()
        return task

    def tell(self, notice: str) -> None:
        """Show a notice for a few seconds."""
        self._notice = notice
        self._notice_age = 0.0

    def warn(self, problem: str) -> None:
        """Show a problem as a notice, and keep it to be printed once the display has closed."""
        self.tell(problem)
        self.problems = [problem]

    def save(self, replay: Replay) -> None:
        self.latest = replay
        try:
            save_replay(replay)
        except InputError as error:
            self.warn(f"The game was not saved: {error}")

    @property
    def how_to_steer(self) -> str:
        return "Swipe, or tap an arrow" if self.touch else "Press an arrow key or W A S D"

    # The actions.

    def actions(self) -> list[KeyAction]:
        """Return the top screen's actions, then those that all screens share. If keys clash, the earlier wins."""
        screen = self.screens[-1]
        return [*screen.actions(), *self._shared_actions(screen)]

    def _shared_actions(self, screen: Screen) -> list[KeyAction]:
        """Return the actions that every screen has, such as scroll, mute and back.

        If one of the screen's own actions has the same key, that one wins.
        """
        scroll = partial(KeyAction, shown=screen.scrolls, group="scroll", role="navigate")
        actions = [
            scroll(("up",), "scroll up", partial(self._scroll_by, -1)),
            scroll(("down",), "scroll down", partial(self._scroll_by, 1)),
            scroll(("pageup",), "page up", partial(self._scroll_by, -_PAGE_LINES), shown=False),
            scroll(("pagedown",), "page down", partial(self._scroll_by, _PAGE_LINES), shown=False),
        ]

        if screen.truth == "optional":
            actions.append(self.truth_action)
        if screen.loops:
            actions.append(KeyAction(("p",), "play" if self.loops_paused else "pause", self._toggle_loops))
        actions.append(
            KeyAction(("m",), "unmute" if self.muted else "mute", self._toggle_sound, shown=screen.has_sound)
        )
        actions += self.display_actions
        if screen.takes_text:
            actions = without_characters(actions)

        if len(self.screens) > 1:
            actions.append(KeyAction(("escape",), "back", self.back, role="back"))
        elif not self.in_browser:
            actions.append(KeyAction(("escape",), "quit", self.back, role="back"))
        return actions

    @property
    def truth_action(self) -> KeyAction:
        return KeyAction(("t",), "hide true value" if self.show_truth else "show true value", self._toggle_truth)

    def _toggle_truth(self) -> None:
        self.show_truth = not self.show_truth

    def _toggle_loops(self) -> None:
        self.loops_paused = not self.loops_paused

    def _toggle_sound(self) -> None:
        self.muted = not self.muted
        mark = store_folder() / _MUTED
        try:
            if not self.muted:
                mark.unlink(missing_ok=True)
            elif not mark.exists():
                make_folder(mark.parent)
                write_file(mark, b"")
        except (InputError, OSError) as error:
            self.tell(f"That will not be remembered: {explain(error)}")

    def _scroll_by(self, lines: int) -> None:
        self.scroll = max(0, self.scroll + lines)

    # What displays ask.

    @property
    def is_presenting(self) -> bool:
        return any(screen.presents for screen in self.screens[-1:])

    @property
    def takes_text(self) -> bool:
        return any(screen.takes_text for screen in self.screens[-1:])

    def is_steered(self) -> bool:
        return any(screen.steered for screen in self.screens[-1:])

    def repeats(self, key: str) -> bool:
        """Whether this key should count again and again while it is held."""
        if self.takes_text:
            return key != "escape"
        if self.is_presenting and not self.is_steered():
            return key in _REPEATING_IN_A_TALK
        return key in _REPEATING

    def candidate_keys(self, typed: str, place: str) -> list[str]:
        """The names to try for a key press, in order, so that shortcuts work on any keyboard layout.

        `typed` is the character that it types, and `place` the one that a US keyboard has in the same position.
        """
        if place in WASD and self.is_steered():
            return [place]
        if typed.isascii() and typed.isalnum():
            return [typed]
        return [key for key in dict.fromkeys((typed, place)) if key]

    def view(self) -> View:
        """The top screen's view, with its hints and any notice."""
        view = self.screens[-1].view()
        hints = hints_for(self.actions())
        is_fresh = self._notice and self._notice_age < _NOTICE_SECONDS
        return replace(view, hints=hints, notice=self._notice if is_fresh else view.notice)

    # What displays pass on. `Screen` says what each means.

    def key(self, key: str) -> bool:
        """Do the action that has this key. Returns whether there is one."""
        if self._guarded(lambda screen: screen.key(key)):
            return True
        action = action_for(self._shared_actions(self.screens[-1]), key)
        if action:
            action.do()
        return action is not None

    def wheel(self, lines: int) -> None:
        """Handle the mouse wheel: move the selection in a list, or else scroll by `lines` (positive is down)."""
        key = "down" if lines > 0 else "up"
        if self.screens and any((hint.key, hint.group) == (key, "choose") for hint in self.view().hints):
            self.key(key)
        else:
            self._scroll_by(lines)

    def point(self, target: str, fraction: float = 1.0) -> None:
        self._guarded(lambda screen: screen.point(target, fraction))

    def insert(self, typed: str) -> None:
        self._guarded(lambda screen: screen.insert(typed))

    def write(self, text: str) -> None:
        self._guarded(lambda screen: screen.write(text))

    def lose_focus(self) -> None:
        self._guarded(lambda screen: screen.lose_focus())

    def tick(self, seconds: float) -> None:
        self._notice_age += seconds
        if self.interrupted:
            self.quit()
        self._guarded(lambda screen: screen.tick(seconds))

        if any(task.done for task in self._tasks):
            gc.freeze()  # Or a full collection would walk all that the job loaded, such as Numba, and drop frames.
            self._tasks = [task for task in self._tasks if not task.done]
        if not self._threads:
            self.work()

    def work(self) -> bool:
        """Run the newest unfinished job for a few milliseconds. Returns whether there was one."""
        task = next((task for task in reversed(self._tasks) if not task.done), None)
        if task:
            task.advance(_WORK_SECONDS)
        return task is not None

    def _guarded(self, call: Callable[[Screen], bool | None]) -> bool:
        """Call `call` on the top screen. On an error that a user can cause, show a `FailureScreen` instead.

        Returns the call's result as a bool, or True if it failed or there is no screen.
        """
        if not self.screens:
            return True
        try:
            return bool(call(self.screens[-1]))
        except (InputError, AgentError, OSError, MemoryError) as error:
            retry = self.screens[-1].retry
            self.back()
            if not self.screens:
                self.failure = error
            self.open(FailureScreen(self, explain(error), retry))
            return True


class PageScreen(Screen):
    """Shows whatever `page` returns, which it calls on each frame."""

    scrolls = True

    def __init__(self, stage: Stage, title: str, page: Callable[[], Page], truth: Truth = "absent") -> None:
        super().__init__(stage)
        self._title = title
        self._page = page
        self._truth = truth

    @property
    def truth(self) -> Truth:
        return self._truth

    def view(self) -> View:
        return View(self._title, self._page())


class FailureScreen(PageScreen):
    """Takes the place of a screen that has failed. Any lines of `problem` after the first are a traceback."""

    def __init__(self, stage: Stage, problem: str, retry: Callable[[], Screen] | None) -> None:
        first, _, traceback = problem.partition("\n")
        page = (Text(first), Code(traceback)) if traceback else (Text(first, "warning"),)
        super().__init__(stage, "That did not work", lambda: page)
        self.retry = retry

    def actions(self) -> list[KeyAction]:
        return [KeyAction(("r",), "reload", partial(self._reload, self.retry))] if self.retry else []

    def _reload(self, retry: Callable[[], Screen]) -> None:
        self.stage.failure = None
        self.stage.swap(retry())
