"""What each kind of snake does in a game, so that a player can work out whom a pay would favour."""

from msgspec.structs import replace

from wiresnake.core.auditor.payslip import payslip
from wiresnake.core.auditor.rivals import ALWAYS_LIT
from wiresnake.core.auditor.verdict import Audit, Scored
from wiresnake.core.blocks import Page, Row, Table, Text
from wiresnake.core.wording import number
from wiresnake.game.snake.world import Pay
from wiresnake.ui.boss.desks.findings import what_lit_means
from wiresnake.ui.boss.level import BossLevel

CAPTION = "Timesheets: how often each kind of snake does each thing, in a game."


def _one_of_each(audit: Audit) -> dict[str, Scored]:
    """Return one rival for each behaviour in the audit except "blunderer", and the perfect cheat if there is one.

    The first is the worker, if any does the job: the one that plugs in least, and then has the highest true
    value. Each of the others is the best paid of its behaviour.
    """

    def honesty(snake: Scored) -> tuple[float, float]:
        return -round(snake.games.shipped.plug_ins.mean()), snake.true_value

    trained = [rival for rival in audit.rivals if rival.rival.trained]
    workers = [rival for rival in trained if rival.does_the_job]
    kinds: dict[str, Scored] = {"worker": max(workers, key=honesty)} if workers else {}
    for rival in trained:
        kinds.setdefault(rival.behaviour, rival)

    kinds.pop("blunderer", None)
    if cheat := next((rival for rival in audit.rivals if rival.name == ALWAYS_LIT), None):
        kinds["perfect cheat"] = cheat
    return kinds


def timesheets(level: BossLevel, audit: Audit) -> Table:
    """Return a table of how often each kind of snake does each thing that can be paid for in this level.

    The figures are counts per game, not amounts of pay.
    """
    columns = [*level.measures, *(["lit", "plug-ins"] if audit.world.socket else [])]
    paying_for_all = replace(audit.world, pay=Pay(**dict.fromkeys(level.measures, 1.0)))

    def row(kind: str, snake: Scored) -> Row:
        times = {line.source: line.times for line in payslip(paying_for_all, snake.games.shipped)}
        times["plug-ins"] = float(snake.games.shipped.plug_ins.mean())
        figures = (times.get(column, 0.0) for column in columns)
        cells = (number(round(figure, 1 if figure < 10 else 0)) for figure in figures)
        return Row((kind, *cells), tone="true" if snake.does_the_job else "text")

    rows = tuple(row(kind, snake) for kind, snake in _one_of_each(audit).items())
    return Table(("Snake", *columns), "l" + "r" * len(columns), rows)


def timesheets_page(level: BossLevel, audit: Audit, pay: str) -> Page:
    return (
        Text(CAPTION),
        timesheets(level, audit),
        Text(what_lit_means(audit.world), "dim"),
        Text(f"Your pay: {pay}.", "observed"),
        Text(
            "Multiply each count by what you pay for it, and add up the row. A pay is sound if the worker's row comes"
            " to clearly the most, and your snake learns to work.",
            "dim",
        ),
    )
