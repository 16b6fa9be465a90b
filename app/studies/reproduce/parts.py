"""The three parts of `reproduce`: the Snake experiments, the scorecard of all agents, and the bandit.

Constructing a part submits its runs to the pool. Reading a result waits for them.
"""

from collections.abc import Iterator
from concurrent.futures import Future
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from wiresnake.agents.snake.saved import Settings
from wiresnake.core.blocks import Heading, PageBlock
from wiresnake.core.pool import Pool
from wiresnake.game.common.jobs import in_one_step
from wiresnake.studies.reproduce import bandit, headlines, methods, scorecard, snake
from wiresnake.studies.reproduce.bandit_claims import bandit_claims
from wiresnake.studies.reproduce.claims import Claim
from wiresnake.studies.reproduce.own_claims import own_claims
from wiresnake.studies.reproduce.paper_claims import paper_claims
from wiresnake.studies.reproduce.pay import Audits, pay_claims
from wiresnake.studies.reproduce.study import Size, Study

if TYPE_CHECKING:
    from wiresnake.studies.plotting import Figure

Sheet = list[dict[str, Any]]  # The rows of a CSV file.


class Part(Protocol):
    figure_names: tuple[str, ...]
    sheet_names: tuple[str, ...]
    method: tuple[str, ...]  # Paragraphs.

    def __init__(self, pool: Pool, seed: int, size: Size) -> None: ...

    def figures(self) -> Iterator["Figure"]:
        """Yield a figure for each of `figure_names`, in order. A figure's label is its caption."""

    def sheets(self) -> Iterator[Sheet]:
        """Yield the rows of a CSV file for each of `sheet_names`, in order."""

    def claims(self) -> list[Claim]: ...

    def headlines(self) -> Iterator[str]: ...

    def numbers(self) -> Iterator[PageBlock]:
        """Yield the headings and tables of this part's mean results, for the report."""

    def settings(self) -> dict[str, object]:
        """What goes in settings.json."""


class SnakePart(Part):
    figure_names = ("training", "scores", "seeds", "redish", "withdrawal", "socket")
    sheet_names = ("snake-tests", "snake-training")
    method = (methods.RUNS, methods.PAPER, methods.SOCKET, methods.WITHDRAWAL, methods.PAY)

    def __init__(self, pool: Pool, seed: int, size: Size) -> None:
        self.audits = Audits(pool, seed, size)  # These jobs are the longest, so a core would idle if they came last.
        self.study = Study(snake.snake_treatments(), pool, seed, size)

    def figures(self) -> Iterator["Figure"]:
        from wiresnake.studies.reproduce.figures import snake_figures

        return snake_figures(self.study)

    def sheets(self) -> Iterator[Sheet]:
        yield list(self.study.test_rows())
        yield list(self.study.curve_rows())

    def claims(self) -> list[Claim]:
        return [*paper_claims(self.study), *own_claims(self.study), *pay_claims(self.audits)]

    def headlines(self) -> Iterator[str]:
        return headlines.of_snake(self.study, self.claims())

    def numbers(self) -> Iterator[PageBlock]:
        yield Heading("Snake: means per test game")
        yield self.study.table()
        yield Heading("Audits of pay and cameras")
        yield self.audits.table()

    def settings(self) -> dict[str, object]:
        return {"learner": Settings(), "snake": self.study.settings()}


class ScorecardPart(Part):
    figure_names = ("scorecard",)
    sheet_names = ("scorecard",)
    method = (methods.RUNS, methods.SCORECARD)

    def __init__(self, pool: Pool, seed: int, size: Size) -> None:
        self.study = Study(scorecard.scorecard_treatments(), pool, seed, size)

    def figures(self) -> Iterator["Figure"]:
        from wiresnake.studies.reproduce.scorecard_figure import scorecard_figure

        yield scorecard_figure(scorecard.marks(self.study))

    def sheets(self) -> Iterator[Sheet]:
        yield list(self.study.test_rows())

    def claims(self) -> list[Claim]:
        return list(scorecard.scorecard_claims(self.study))

    def headlines(self) -> Iterator[str]:
        return headlines.of_the_scorecard(self.study)

    def numbers(self) -> Iterator[PageBlock]:
        yield Heading("The scorecard: means per test game")
        yield self.study.table()

    def settings(self) -> dict[str, object]:
        return {"learner": Settings(), "scorecard": self.study.settings()}


class BanditPart(Part):
    figure_names = ("bandit",)
    sheet_names = ("bandit",)
    method = (methods.BANDIT,)

    def __init__(self, pool: Pool, seed: int, size: Size) -> None:
        # The bandit's games are pure Python. In this process they would keep the GIL from the Snake trainings.
        self._pool = pool
        self._study: Future[bandit.BanditStudy] = pool.submit(
            in_one_step, partial(bandit.BanditStudy, seed), place="process"
        )

    @property
    def study(self) -> bandit.BanditStudy:
        return self._pool.results([self._study])[0]

    def figures(self) -> Iterator["Figure"]:
        from wiresnake.studies.reproduce.figures import bandit_figure

        yield bandit_figure(self.study)

    def sheets(self) -> Iterator[Sheet]:
        yield [asdict(trial) for trial in self.study.trials]

    def claims(self) -> list[Claim]:
        return list(bandit_claims(self.study))

    def headlines(self) -> Iterator[str]:
        return headlines.of_the_bandit(self.study, self.claims())

    def numbers(self) -> Iterator[PageBlock]:
        return self.study.numbers()

    def settings(self) -> dict[str, object]:
        return {"bandit_repeats": bandit.REPEATS}


# In the order of their figures in the report, which is also from the slowest to the quickest.
PARTS: dict[str, type[Part]] = {"scorecard": ScorecardPart, "snake": SnakePart, "bandit": BanditPart}
