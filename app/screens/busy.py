"""Work done in the background, and the screen that waits for it."""

import gc
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from typing import Generic, TypeVar

from wiresnake.screens.stage import BACK, Screen, Stage
from wiresnake.screens.views import View, Waiting

T = TypeVar("T")
Work = Callable[[Callable[[float], None]], T]  # It is handed a function to report its progress to.


class Task(Generic[T]):
    """Work on a thread that never keeps the program alive. Once cancelled, it stops at its next report."""

    def __init__(self, work: Work[T]) -> None:
        self.future: Future[T] = Future()
        self.fraction = 0.0
        self._cancelled = False
        threading.Thread(target=self._run, args=(work,), daemon=True).start()

    def _run(self, work: Work[T]) -> None:
        try:
            self.future.set_result(work(self._report))
        except Exception as error:
            self.future.set_exception(error)

    def _report(self, fraction: float) -> None:
        if self._cancelled:
            raise CancelledError
        self.fraction = fraction

    def cancel(self) -> None:
        self._cancelled = True


def waiting(message: str, fraction: float, seconds: float, compiles: bool) -> Waiting:
    slow_start = compiles and fraction == 0 and seconds > 1.5
    return Waiting(
        message + " The first run compiles the rules, which takes a few seconds." * slow_start, fraction, seconds
    )


class Busy(Screen, Generic[T]):
    """Shows progress, then gives way to the screen that `then` makes of the result."""

    def __init__(
        self,
        stage: Stage,
        message: str,
        work: Work[T],
        then: Callable[[T], Screen],
        abandon: Callable[[], None] | None = None,
        compiles: bool = False,
    ) -> None:
        super().__init__(stage)
        self._message, self._then, self._abandon, self._compiles = message, then, abandon, compiles
        self._task = Task(work)
        self._seconds = 0.0

    def tick(self, seconds: float) -> None:
        self._seconds += seconds
        if self._task.future.done():
            gc.freeze()  # Or a full collection would walk all of Numba's objects, and drop frames.
            self.stage.swap(self._then(self._task.future.result()))

    def close(self) -> None:
        self._task.cancel()
        if abandon := self._abandon:
            abandon()
            self._task.future.add_done_callback(lambda _: abandon())

    def view(self) -> View:
        return View("wiresnake", waiting(self._message, self._task.fraction, self._seconds, self._compiles), (BACK,))
