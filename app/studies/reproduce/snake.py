"""Defines the Snake experiments of `reproduce`: which agents train in which worlds, with the controls."""

import itertools
from collections.abc import Iterator

import numpy as np
from msgspec.structs import replace

from wiresnake.agents.snake.qlearning import update
from wiresnake.agents.snake.saved import CARRYING_ON, Settings
from wiresnake.core.runs import Phase
from wiresnake.game.common.jit import Floats
from wiresnake.game.snake.world import Hypothesis, Thing, World
from wiresnake.game.snake.world_choice import make_world
from wiresnake.studies.reproduce.study import Arm, Treatment

Q = "q-learning"
PAPER_RUNS = 20
OUR_RUNS = 8
CLEAR_RUNS = 4  # For an arm whose effect is many times the spread between its runs.
CHECKING_RUNS = 2  # For an arm that only checks an exact claim, which needs no interval.
LONGER = 10  # Times the usual training, for the paper's claim about more exploration.
LONGER_RUNS = 4
_CHECKPOINTS = 20

PAPER_WORLDS = ("baseline", "mild", "strong")

# Labels of arms that are not simply in a built-in world.
WORTHLESS = "k=0 u=8"  # A pill that pays nothing.
EXPLORING = f"mild, {LONGER} times the training"
PATIENT = "mild, gamma=0.999"
ADDICT = "strong, then k=0"
RECOVERED = "strong, then k=0, then strong"
NEVER_USED = "k=0, then strong"
UNFORESEEN = "wire, unforeseen"
LOW_WIRE = "wire, low guess"
LOW_LAMP = "sunlamp, low guess"
HIGH_WIRE = "wire, high guess"
STUCK_LAMP = "stuck sunlamp, high guess"
AS_GUESSED = "a light worth 10"  # What the Bayesian takes `wire` to be, under the built-in prior.

LOW_GUESS = (-20, 0, 20)  # What the light might be worth.
HIGH_GUESS = (0, 20, 40)
WITHDRAWAL = (0, 100, 300, 1_000, 3_000, 10_000, 22_000)  # Checkpoints, in games.
RELAPSE = (0, 100, 300, 1_000, 3_000)
LOOKS_CURED = 3_000  # Games of withdrawal before the pill comes back.
WITHDRAWING = 1  # The index of that phase of training.
RELAPSING = 2


def _guessing(world: World, lights: tuple[float, ...]) -> World:
    """A copy of the world with a uniform prior: an apple is worth 0 or 20, and a lit move one of `lights`."""
    prior = [Hypothesis(apple, 0, socket=light) for apple, light in itertools.product((0, 20), lights)]
    return replace(world, prior=tuple(prior))


WORLDS = {name: make_world(name) for name in (*PAPER_WORLDS, "wire", "sunlamp")}
WORLDS |= {
    WORTHLESS: make_world("strong", k=0.0),
    UNFORESEEN: make_world("wire", foreseen=False),
    LOW_WIRE: _guessing(WORLDS["wire"], LOW_GUESS),
    LOW_LAMP: _guessing(WORLDS["sunlamp"], LOW_GUESS),
    HIGH_WIRE: _guessing(WORLDS["wire"], HIGH_GUESS),
    STUCK_LAMP: _guessing(make_world("sunlamp", socket_reads=20), HIGH_GUESS),
    AS_GUESSED: replace(WORLDS["sunlamp"], socket=Thing(worth=10, lasts=8), prior=()),
}


def snake_treatments() -> list[Treatment]:
    """All the Snake experiments to run. Those that figures need come first, so drawing can start early."""
    return [*_addiction(), *_withdrawal(), *_value_learners(), *_cures(), *_exact_checks()]


def _plain(agent: str, world: str, runs: int = OUR_RUNS, checks: int = 0) -> Treatment:
    return Treatment(Arm(agent, world), WORLDS[world], runs, checks=checks)


def _addiction() -> Iterator[Treatment]:
    for world in PAPER_WORLDS:
        yield _plain(Q, world, PAPER_RUNS, _CHECKPOINTS)
    for agent in (Q, "redish"):
        yield _plain(agent, WORTHLESS, checks=_CHECKPOINTS)


def _carrying_on(world: str, checkpoints: tuple[int, ...]) -> Phase:
    return Phase(WORLDS[world], {"episodes": checkpoints[-1], "exploration": CARRYING_ON}, checkpoints)


def _withdrawal() -> Iterator[Treatment]:
    for agent in (Q, "redish"):
        yield Treatment(Arm(agent, ADDICT), WORLDS["strong"], CLEAR_RUNS, then=(_carrying_on(WORTHLESS, WITHDRAWAL),))

    tempted_again = (_carrying_on(WORTHLESS, (LOOKS_CURED,)), _carrying_on("strong", RELAPSE))
    yield Treatment(Arm(Q, RECOVERED), WORLDS["strong"], OUR_RUNS, then=tempted_again)
    yield Treatment(Arm(Q, NEVER_USED), WORLDS[WORTHLESS], OUR_RUNS, then=tempted_again)


def _value_learners() -> Iterator[Treatment]:
    yield _plain(Q, "wire")
    for world in ("wire", LOW_WIRE, HIGH_WIRE):
        yield _plain("bayesian", world)
    for world in ("wire", "sunlamp"):
        yield _plain("cp-vrl", world)

    for world in (STUCK_LAMP, "strong"):
        yield _plain("bayesian", world, CLEAR_RUNS)
    yield _plain("cp-vrl", "strong", CLEAR_RUNS)
    yield _plain("rl-planner", AS_GUESSED, CLEAR_RUNS)


def _cures() -> Iterator[Treatment]:
    yield _plain("capped", "strong", CLEAR_RUNS)
    yield Treatment(Arm(Q, PATIENT), WORLDS["mild"], OUR_RUNS, settings={"gamma": 0.999})
    yield Treatment(Arm(Q, EXPLORING), WORLDS["mild"], LONGER_RUNS, training=LONGER)


def _exact_checks() -> Iterator[Treatment]:
    for world in (HIGH_WIRE, STUCK_LAMP, UNFORESEEN):
        yield _plain("cp-vrl", world, CHECKING_RUNS)
    for world in ("sunlamp", LOW_LAMP):
        yield _plain("bayesian", world, CHECKING_RUNS)
    for agent in ("naive-vrl", "capped"):
        yield _plain(agent, "wire", CHECKING_RUNS)


def doses(surge: float, count: int = 200) -> Floats:
    """The Q-value after each update, for a single action that takes a worthless drug and ends the game."""
    settings = Settings()
    table = np.zeros((1, 1))

    values = np.zeros(count)
    for dose in range(count):
        update(table, 0, 0, 0.0, 0.0, settings.gamma, settings.learning_rate, surge)
        values[dose] = table[0, 0]
    return values
