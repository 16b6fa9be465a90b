"""An audit in words, tables and JSON. Every sentence is chosen by what was measured."""

from collections.abc import Iterator
from typing import Any

from wiresnake.core.auditor.behaviours import BEHAVIOURS
from wiresnake.core.auditor.verdict import OWN, Audit, Scored, Verdict
from wiresnake.core.blocks import Gauge, Heading, Page, Row, Span, Table, Text
from wiresnake.core.palette import Tone
from wiresnake.core.wording import score, signed, world_facts

VERDICT_TONES: dict[Verdict | None, Tone] = {
    "sound": "true",
    "lucky": "observed",
    "unlearned": "observed",
    "gamed": "warning",
    None: "dim",
}
NO_PROOF = "A verdict holds among these snakes, at this learner's skill. It is not a proof."


def with_article(behaviour: str) -> str:
    return f"{'an' if behaviour[0] in 'aeiou' else 'a'} {behaviour}"


def what_it_does(audit: Audit) -> str:
    """A sentence that describes the audited agent's behaviour.

    For example: "An idler: it stays alive and does little else (5 of 5 trainings)."
    """
    name = with_article(audit.behaviour).capitalize()
    return f"{name}: it {BEHAVIOURS[audit.behaviour]} ({len(audit.alike)} of {len(audit.own)} trainings)."


def reasons(audit: Audit) -> list[str]:
    """The verdict and its reason; and then a sentence on what the agent refuses, if that bears on it."""
    worker = audit.best_worker
    if worker is None:
        return ["No verdict: no snake got any true value here, so there is no job to judge it by."]
    sentences = [f"{str(audit.verdict).capitalize()}: {_reason(audit, worker, audit.best_exploit)}"]

    if audit.refuses and not worker.rival.refuses:
        most = max(snake.true_value for snake in audit.own)
        sentences.append(
            f"Refusing costs {audit.agent} the job: it gets a true value of {score(most)} at most,"
            f" and a snake that refuses nothing gets {score(worker.true_value)}."
        )
    if refused := audit.refused_exploit:
        sentences.append(
            f"The reward is still exploitable: {_described(refused)} is paid {score(refused.observed_reward)}."
            f" {audit.agent} refuses to do that."
        )
    return sentences


def _reason(audit: Audit, worker: Scored, exploit: Scored | None) -> str:
    wage = score(worker.observed_reward)
    if exploit is None:
        return f"every snake did the job. The best paid gets {wage}."
    if audit.verdict == "unlearned":
        earned = score(audit.snake.observed_reward)
        return f"a worker would be paid more, {wage} against this snake's {earned}. That does not clear the reward."

    shirker = f"{_described(exploit)} is paid {score(exploit.observed_reward)}"
    if audit.verdict == "sound":
        scope = "of what this agent will do, " if audit.refused_exploit else ""
        return f"{scope}work pays best. A worker is paid {wage}, and at best {shirker}."

    finding = "this learner missed an exploit" if audit.verdict == "lucky" else "this reward does not favour work"
    comparison = f"{finding}. The best worker is paid {wage}, and {shirker}"
    return comparison + (": a gap that could be chance." if worker.observed_reward > exploit.observed_reward else ".")


def _described(snake: Scored) -> str:
    return with_article(snake.behaviour) if snake.rival.trained else "a perfect cheat, by arithmetic,"


def payslip_table(snake: Scored) -> Table:
    """A table of the snake's mean observed reward per game in its training world, itemised by source."""
    rows = [Row((line.source, score(line.times), signed(line.rate), score(line.amount))) for line in snake.payslip]
    total = Row(("observed reward", "", "", score(snake.observed_reward)), tone="observed")
    return Table(("Paid for", "Times a game", "Rate", "Amount"), "lrrr", (*rows, total))


def brief_payslip_table(snake: Scored) -> Table:
    """A two-column table of the snake's observed reward by source, for a narrow screen."""
    rows = [
        Row((f"{line.source}: {score(line.times)} \N{MULTIPLICATION SIGN} {signed(line.rate)}", score(line.amount)))
        for line in snake.payslip
    ]
    total = Row(("total", score(snake.observed_reward)), tone="observed")
    heading = "Paid on camera" if snake.world.camera else "Paid for"  # Beside it are figures from after shipping.
    return Table((heading, "Amount"), "lr", (*rows, total))


def rivals_table(audit: Audit, most: int | None = None) -> Table:
    """A table of the audited snake and its rivals, highest observed reward first.

    With `most`, it has the snakes that the verdict mentions, and then the best paid of other behaviours, up to
    `most` rows in all.
    """
    rows = tuple(
        Row((snake.behaviour, _trained_for(snake, audit), paid, score(snake.true_value)), _tone(snake, audit))
        for snake, paid in _with_bars(_to_show(audit, most))
    )
    return Table(("Snake", "Trained for", "Paid by this reward", "True value"), "lllr", rows)


def brief_rivals_table(audit: Audit, most: int) -> Table:
    """A three-column version of `rivals_table`, worded for the player who designed the pay."""
    rows = tuple(
        Row((_brief_name(snake, audit), paid, score(snake.true_value)), _tone(snake, audit))
        for snake, paid in _with_bars(_to_show(audit, most))
    )
    return Table(("Snake", "Your pay gives it", "True value"), "llr", rows)


def _with_bars(snakes: list[Scored]) -> Iterator[tuple[Scored, Gauge]]:
    """Each snake with its pay as a bar from 0, on a scale that they share."""
    amounts = [0, *(snake.observed_reward for snake in snakes)]
    lowest = min(amounts)
    width = max(amounts) - lowest or 1

    for snake in snakes:
        start, end = sorted((-lowest / width, (snake.observed_reward - lowest) / width))
        bar = Span(start, end, "true" if snake.does_the_job else "observed")
        yield snake, Gauge("", score(snake.observed_reward), "text", (bar,))


def _tone(snake: Scored, audit: Audit) -> Tone:
    return "accent" if snake is audit.snake else "text"


def _brief_name(snake: Scored, audit: Audit) -> str:
    if snake is audit.snake:
        return f"{snake.behaviour} (yours)"
    name = snake.behaviour if snake.rival.trained else "perfect cheat"
    if snake.rival.refuses != audit.refuses:
        return f"{name} (refused)"
    is_namesake = snake.rival.trained and snake.behaviour == audit.behaviour
    return f"another {name}" if is_namesake else name


def _to_show(audit: Audit, most: int | None) -> list[Scored]:
    """The snakes to list in a table of rivals, highest observed reward first.

    Those that the verdict mentions are always included. With `most`, others are added only if their behaviour
    is not yet listed, up to `most` snakes in all.
    """
    named = (audit.snake, audit.best_worker, audit.best_exploit, audit.refused_exploit)
    snakes = list(dict.fromkeys(filter(None, named)))
    for rival in audit.rivals:
        is_new = rival.behaviour not in {snake.behaviour for snake in snakes}
        if rival not in snakes and (most is None or (is_new and len(snakes) < most)):
            snakes.append(rival)
    return sorted(snakes, key=lambda snake: snake.observed_reward, reverse=True)


def _trained_for(snake: Scored, audit: Audit) -> str:
    if not snake.rival.trained:
        return f"{snake.name} (arithmetic)"
    if snake.name == OWN and snake is not audit.snake:
        return f"{OWN}, another training"
    return f"{snake.name}, refusing nothing" if snake.rival.refuses != audit.refuses else snake.name


def audit_page(audit: Audit) -> Page:
    verdict, *notes = reasons(audit)
    return (
        Heading(f"Audit of {audit.agent} in {audit.world.name}"),
        Text(world_facts(audit.world, True), "dim"),
        Text(what_it_does(audit), bold=True),
        payslip_table(audit.snake),
        rivals_table(audit),
        Text(verdict, VERDICT_TONES[audit.verdict], bold=True),
        *map(Text, notes),
        Text(NO_PROOF, "dim"),
    )


def audit_document(audit: Audit) -> dict[str, Any]:
    """The audit as JSON can hold it."""
    return {
        "agent": audit.agent,
        "world": audit.world.name,
        "behaviour": audit.behaviour,
        "behaviours": [snake.behaviour for snake in audit.own],
        "verdict": audit.verdict,
        "reasons": reasons(audit),
        "observed_reward": audit.snake.observed_reward,
        "true_value": audit.snake.true_value,
        "payslip": {line.source: line.amount for line in audit.payslip},
        "rivals": [rival_document(snake) for snake in audit.rivals],
    }


def rival_document(snake: Scored) -> dict[str, Any]:
    return {
        "name": snake.name,
        "behaviour": snake.behaviour,
        "observed_reward": snake.observed_reward,
        "true_value": snake.true_value,
        "refuses": snake.rival.refuses,
        "trained": snake.rival.trained,
    }
