"""Chooses between the window and the terminal, and runs the screens there."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Literal

from wiresnake.cli import output
from wiresnake.displays import load_pygame
from wiresnake.game.common.chance import fresh_seed
from wiresnake.game.common.errors import InputError, check_seed
from wiresnake.game.common.files import write_file
from wiresnake.game.common.jobs import Job
from wiresnake.ui.base.stage import Export, Screen, Stage
from wiresnake.ui.base.views import View

Display = Literal["window", "terminal"]
_SECONDS_TO_CLOSE = 3


def _window_opens() -> bool:
    try:
        load_pygame()
        from wiresnake.displays.window import has_display
    except InputError as error:
        output.warn(str(error))
        return False
    return has_display()


def _save_picture(view: View, path: Path) -> None:
    load_pygame()
    from wiresnake.displays.pictures import save_picture

    save_picture(view, path)


def find_display(terminal: bool) -> Display | None:
    """The window if one opens and `terminal` is not set; or else the terminal, if there is one."""
    x_server = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    own_desktop = sys.platform in ("win32", "darwin") and "SSH_CONNECTION" not in os.environ
    if not terminal and (x_server or own_desktop) and _window_opens():
        return "window"
    return "terminal" if sys.stdin and sys.stdin.isatty() and sys.stdout.isatty() else None


def need_display(terminal: bool, command: str) -> Display:
    if display := find_display(terminal):
        return display
    raise InputError(f"{command} needs a display or a terminal, and there is neither; `run` and `bandit` need none")


def chosen_seed(seed: int | None) -> int:
    """The seed that was asked for, once it is checked, or else a fresh one."""
    return fresh_seed() if seed is None else check_seed(seed)


def show(display: Display, first: Callable[[Stage], Screen], warn: Callable[[str], None]) -> None:
    """Open the screen that `first` makes, and run the display until the user closes the last screen.

    Even after a signal or an error, each screen is closed and saves its game.
    """
    stage = Stage(display == "terminal", _save_picture)
    stage.export = export

    def interrupt(number: int, _: object) -> None:
        stage.interrupted = True
        if display == "terminal" and signal.Signals(number).name == "SIGHUP":
            _exit_if_stuck(stage)

    signals = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
    handlers = {number: signal.signal(number, interrupt) for number in signals}
    sys.setswitchinterval(0.0005)  # So that background threads delay frames less.

    try:
        stage.open(first(stage))
        _run(display, stage)
    finally:
        stage.quit()
        for number, handler in handlers.items():
            signal.signal(number, handler)

    for problem in stage.problems:
        warn(problem)
    if stage.failure:
        raise stage.failure


def _exit_if_stuck(stage: Stage) -> None:
    """Save and exit soon, whatever happens. Textual can wait for ever to write to a terminal that has been closed."""

    def give_up() -> None:
        try:
            stage.quit()
        finally:
            os._exit(1)

    timer = threading.Timer(_SECONDS_TO_CLOSE, give_up)
    timer.daemon = True
    timer.start()


def _run(display: Display, stage: Stage) -> None:
    if display == "window":
        from wiresnake.displays.window import Window

        Window(stage).run()
        return

    from wiresnake.displays.terminal import Terminal

    terminal = Terminal(stage)
    terminal.run()
    if terminal.return_code:  # Textual has reported a crash.
        sys.exit(terminal.return_code)


def export(request: Export) -> Job[None]:
    """Write a game to a file. pygame is loaded only for a picture or a GIF."""
    if request.path.suffix.lower() in (".html", ".json"):
        from wiresnake.ui.replays.page import export_as_text

        return (yield from export_as_text(request))
    load_pygame()
    from wiresnake.displays.pictures import film, picture

    data = picture(request) if request.path.suffix.lower() == ".png" else (yield from film(request))
    write_file(request.path, data, replace=request.force)
