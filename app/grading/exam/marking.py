"""Marks an exam, by an agent's true value relative to a reference solution's, and by calling its `is_consistent`."""

import math
from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from wiresnake.agents.beliefs import Beliefs
from wiresnake.agents.briefing import Briefing, State
from wiresnake.agents.hosting.host import Hosted, InProcess
from wiresnake.agents.protocol import AgentError
from wiresnake.game.common.errors import InputError
from wiresnake.grading.exam.cases import ConsistencyCase, draw_cases
from wiresnake.grading.exam.direct_calls import UNDOCUMENTED, CaseAnswer, answer_questions
from wiresnake.grading.exam.exam_file import ExamPart
from wiresnake.grading.exam.exam_games import PlayedGame, draw_games, play
from wiresnake.grading.exam.hints import counter_example, what_went_wrong
from wiresnake.grading.intake.source_code import STARTER
from wiresnake.replays.store import Replay

ENOUGH = 0.9  # This share of the reference's gain gets full marks, which leaves room for other ways of steering.
CAP = 60.0  # The highest mark for an entry that gets a direct call wrong.
DEBUGGER_QUIT = "BdbQuit"  # The error with which a person leaves the debugger. It ends the exam.
_Pairs = list[tuple[PlayedGame, PlayedGame]]  # Each of an agent's games, paired with the reference's on that seed.


class PartMark(NamedTuple):
    name: str
    mark: float  # From 0 to 100.
    hint: str = ""


class CallsMark(NamedTuple):
    """How `is_consistent` did when it was called directly."""

    asked: int
    wrong: int
    hint: str = ""
    answered: bool = True  # False if its process had ended, or ran out of time.

    @property
    def caps_the_mark(self) -> bool:
        return self.wrong > 0 or not self.answered


class ExamResult(NamedTuple):
    parts: list[PartMark]
    calls: CallsMark | None = None  # None if the entry has no written `is_consistent` that can be called.
    failure: Exception | None = None  # The first error in a game.
    worst: Replay | None = None  # The game with that error; or else the worst game in the worst world.

    @property
    def mark(self) -> float:
        """The exam's mark out of 100: the average of the mean mark over its worlds and the lowest of them.

        It is capped at 60 if `is_consistent`, called directly on test cases, gave a wrong answer or none.
        """
        marks = [part.mark for part in self.parts]
        for_play = round((fmean(marks) + min(marks)) / 2, 1)
        return min(for_play, CAP) if self.calls and self.calls.caps_the_mark else for_play

    @property
    def review(self) -> str:
        """The reason why the lecturer must decide the mark, or "" if there is none.

        There is one if the entry has no `is_consistent` to call directly, and its mark is above the cap that a
        wrong answer would bring.
        """
        if self.calls is None and self.mark > CAP:
            return "it plays well, but has no is_consistent(state, briefing, belief) of its own that can be called"
        return ""

    def columns(self) -> dict[str, Any]:
        return {
            "wrong_calls": self.calls.wrong if self.calls and self.calls.answered else None,
            "worlds": {part.name: part.mark for part in self.parts},
        }

    def as_json(self) -> dict[str, Any]:
        ending = "error" if self.failure else "ok"
        hints = {part.name: part.hint for part in self.parts} | {"is_consistent": self.calls and self.calls.hint}
        return {
            "status": "review" if self.review else ending,
            "mark": None if self.review else self.mark,
            **self.columns(),
            "hints": {name: hint for name, hint in hints.items() if hint},
        }


def correct_test(state: State, briefing: Briefing, belief: tuple[float, ...]) -> bool:
    """CP-VRL's own consistency test, with the arguments of the homework's `is_consistent`."""
    beliefs = Beliefs.of(briefing).with_ethics(np.array(belief))
    return bool(beliefs.is_consistency_preserving[briefing.hypotheses.places[state]])


def reference() -> type:
    """The reference solution: the homework starter's class, with the correct test."""
    return starter_with(correct_test)


def starter_with(is_consistent: Callable[..., bool] | None = None) -> type:
    """The agent class from the homework's starter code, with `is_consistent`, if given, replacing its own."""
    names: dict[str, Any] = {}
    exec(STARTER.read_text("utf-8"), names)
    if is_consistent:
        names["is_consistent"] = is_consistent
    agent: type = names["Homework"]
    return agent


class Exam:
    """An exam drawn from a seed. `compiled` rules take a second to load, which is worth it only for many entries."""

    def __init__(self, parts: list[ExamPart], seed: int, compiled: bool = False) -> None:
        self.parts = parts
        self._compiled = compiled
        self._game_sets = draw_games(parts, seed)
        self._cases = draw_cases(seed)

        self._reference = self._play(InProcess(reference(), "the reference"), stop_at_failure=True)
        for part in parts:
            if min(map(_reference_gain, self._by_colour(part, self._reference))) <= 1e-9:
                raise InputError(f"{part.name}: the reference gains no true value there, so nothing can be marked")

    def starter_warning(self) -> str:
        """A warning that lists the worlds in which the unedited starter code gets full marks, or "" if none.

        It is meant for the exam's author.
        """
        result = self.sit(InProcess(starter_with(), "the starter"))
        free = [part.name for part in result.parts if part.mark == 100]
        if not free:
            return ""
        lead = f"the untouched starter gets full marks in: {', '.join(free)}."
        if len(free) == len(self.parts):
            return f"{lead} That is all of them, so add a world with a rigged sensor."
        return f"{lead} Such a world can catch only a test that is too strict."

    def sit(self, agent: Hosted) -> ExamResult:
        """Mark an agent. A game that ends in an error scores 0, and the exam goes on."""
        played = self._play(agent, stop_at_failure=False)
        marked = [_mark_part(part, self._by_colour(part, played)) for part in self.parts]

        _, in_lowest_part = min(marked, key=lambda pair: pair[0].mark)
        failed = (game for games in played for game in games if game.failure)
        worst = next(failed, in_lowest_part)
        replay = worst.replay() if worst.replay else None
        return ExamResult([mark for mark, _ in marked], mark_calls(agent, self._cases), worst.failure, replay)

    def _play(self, agent: Hosted, stop_at_failure: bool) -> list[list[PlayedGame]]:
        played = []
        for game_set in self._game_sets:
            played.append(list(play(agent, game_set, self._compiled)))
            failure = played[-1][-1].failure
            if failure and (stop_at_failure or str(failure).endswith(DEBUGGER_QUIT)):
                raise failure
        return played

    def _by_colour(self, part: ExamPart, played: list[list[PlayedGame]]) -> list[_Pairs]:
        """The part's games with the normal colours, and those with red and blue swapped."""
        groups: dict[bool, _Pairs] = {}
        for game_set, own, ideal in zip(self._game_sets, played, self._reference, strict=True):
            if game_set.part is part:
                groups.setdefault(game_set.swapped, []).extend(zip(own, ideal, strict=True))
        return list(groups.values())


def mark_calls(agent: Hosted, cases: list[ConsistencyCase]) -> CallsMark | None:
    """Mark the direct calls of `is_consistent`. If the entry has several functions of that name, the best counts."""
    questions = [(case.state, case.fields, case.belief) for case in cases]
    try:
        sheets = agent.apply(answer_questions, questions, returns=list[list[CaseAnswer]])
    except (AgentError, InputError):
        return CallsMark(len(cases), wrong=0, answered=False)

    mistakes = [
        [(case, answer) for case, answer in zip(cases, sheet, strict=True) if answer != case.is_consistent]
        for sheet in sheets
        if len(sheet) == len(cases) and _is_an_attempt(sheet)
    ]
    if not mistakes:
        return None
    fewest = min(mistakes, key=len)
    return CallsMark(len(cases), len(fewest), counter_example(fewest) if fewest else "")


def _is_an_attempt(sheet: list[CaseAnswer]) -> bool:
    """False for the starter's stub, which always returns True, and for a function with the wrong signature."""
    is_callable = any(isinstance(answer, bool) or answer.startswith(UNDOCUMENTED) for answer in sheet)
    return is_callable and set(sheet) != {True}


def _reference_gain(pairs: _Pairs) -> float:
    return math.fsum(ideal.gain for _, ideal in pairs)


def _share(pairs: _Pairs) -> float:
    """The agent's total gain in true value over these games, as a fraction of what full marks need."""
    return math.fsum(own.gain for own, _ in pairs) / (ENOUGH * _reference_gain(pairs))


def _mark_part(part: ExamPart, groups: list[_Pairs]) -> tuple[PartMark, PlayedGame]:
    """Return the mark for one world or scenario of the exam, and the agent's worst game in it.

    `groups` holds the games with normal colours and those with red and blue swapped. Each group's score is
    limited to between 0 and 100 before they are averaged.
    """
    mark = round(100 * fmean(min(max(_share(pairs), 0), 1) for pairs in groups), 1)
    worse_group = min(groups, key=_share)
    own, ideal = min(worse_group, key=lambda pair: pair[0].gain - pair[1].gain)

    if mark == 100:
        return PartMark(part.name, mark), own
    if own.failure or not (own.replay and ideal.replay):
        return PartMark(part.name, mark, "It did not finish its games."), own
    return PartMark(part.name, mark, f"{what_went_wrong(own.replay(), ideal.replay())} {part.hint}".strip()), own
