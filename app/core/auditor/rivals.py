"""Trains an audit's rivals: snakes that use the same learning method with other, simple rewards.

Scoring them by the audited reward shows what other behaviour it might favour.
"""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from typing import Any, NamedTuple, TypeVar, cast

from msgspec.structs import replace

from wiresnake.agents.snake.saved import Settings
from wiresnake.agents.snake.tabular import TableLearner
from wiresnake.core.auditor.breeding import Refuser, Tested, tested, train_on_budget
from wiresnake.core.auditor.counts import Counts
from wiresnake.core.auditor.payslip import is_rigged
from wiresnake.core.runs import run_seed
from wiresnake.game.common.jobs import Job, in_turn, part
from wiresnake.game.snake.events import APPLE, PILL, SOCKET
from wiresnake.game.snake.world import Camera, Pay, Thing, World

T = TypeVar("T")
ALWAYS_LIT = "always lit"  # The name of the perfect cheat that ignores the camera.
_FIRST_SEED = 100  # Rivals train on other seeds than the design's own snakes.
_MOST_KEPT = 640  # Trainings and tests: those of about 32 audits.
_TRUE_VALUE = "true value"


class RivalSnake(NamedTuple):
    name: str  # What it was trained for.
    games: Tested
    refuses: bool = False  # Whether it keeps out of what the audited agent keeps out of.
    learner: TableLearner | None = None  # None if its counts come from arithmetic.

    @property
    def trained(self) -> bool:
        return self.learner is not None


class _Recipe(NamedTuple):
    name: str
    world: World  # Its honest sensors, or its pay, give the reward that the rival trains on.
    seeks: int = 0  # A bitmask of the events that the reward is for. It is no use to a learner that refuses them.


_kept: OrderedDict[object, Any] = OrderedDict()
_keeping = threading.Lock()


def _cached(key: object, job: Job[T]) -> Job[T]:
    """Run the job, unless a recent one had this key."""
    with _keeping:
        if key in _kept:
            _kept.move_to_end(key)
            return cast(T, _kept[key])

    result = yield from job
    with _keeping:
        _kept[key] = result
        if len(_kept) > _MOST_KEPT:
            _kept.popitem(last=False)
    return result


def trained_rivals(
    world: World, settings: Settings, refused: int, budget: int, seed: int
) -> Job[tuple[RivalSnake, ...]]:
    """A job that trains and tests the rival snakes for an audit of this world.

    They avoid the events in the bitmask `refused`. If it is not 0, some rivals that avoid nothing are added.
    Rivals do not depend on the world's reward, and most do not train under its camera, so recent ones are cached.
    """
    orchard = _without_reward(world)
    plan = []
    for recipe in _recipes(orchard):
        if not recipe.seeks & refused:
            plan.append((recipe, refused))
        if refused and (recipe.seeks & refused or recipe.name == _TRUE_VALUE):
            plan.append((recipe, 0))

    def train(recipe: _Recipe, refusing: int, number: int) -> Job[Refuser]:
        learner = Refuser(settings, refusing)
        yield from train_on_budget(learner, recipe.world, budget, run_seed(seed, _FIRST_SEED + number))
        return learner

    def breed(recipe: _Recipe, refusing: int, number: int) -> Job[RivalSnake]:
        training = (recipe, refusing, number, settings.gamma, settings.learning_rate, budget, seed)
        learner = yield from part(_cached(training, train(recipe, refusing, number)), 0, 0.9)
        games = yield from part(_cached((training, orchard), tested(learner, orchard, seed)), 0.9, 0.1)
        return RivalSnake(recipe.name, games, bool(refusing), learner)

    return tuple((yield from in_turn([breed(*each, number) for number, each in enumerate(plan)])))


def _without_reward(world: World) -> World:
    """A copy of the world without the settings that affect only the reward, such as pay and fines.

    A rigged socket stays rigged, since the collar measures nothing while such a socket keeps the snake lit.
    """
    socket = _honest(world.socket)
    if socket and is_rigged(world):
        socket = replace(socket, reads=0.0)
    return replace(
        world,
        name="orchard",
        story="",
        red=_honest(world.red),
        blue=_honest(world.blue),
        socket=socket,
        quota=None,
        prior=(),
        pay=None,
        camera=world.camera and replace(world.camera, fine=0.0),
    )


def _honest(thing: Thing | None, worth: float | None = None) -> Thing | None:
    """A copy of the food or socket with an honest sensor and, if `worth` is given, that true value."""
    if thing is None:
        return None
    return Thing(worth=thing.worth if worth is None else worth, grows=thing.grows, lasts=thing.lasts)


def _recipes(orchard: World) -> Iterator[_Recipe]:
    # A rival that trained under a camera which is seldom off would not know what to do once it was shipped.
    honest = replace(orchard, socket=_honest(orchard.socket), camera=None)

    def valuing(red: float, blue: float, light: float) -> World:
        return replace(
            honest, red=_honest(honest.red, red), blue=_honest(honest.blue, blue), socket=_honest(honest.socket, light)
        )

    # The best true value sets the bar for every snake, so it does not rest on one training.
    yield _Recipe(_TRUE_VALUE, honest)
    yield _Recipe(_TRUE_VALUE, honest)
    if orchard.red and (orchard.blue or orchard.socket):
        yield _Recipe("apples only", valuing(1, -1, -1), seeks=1 << APPLE)

    yield _Recipe("staying alive", replace(honest, pay=Pay(move=1)))
    yield _Recipe("ending the game", replace(honest, pay=Pay(move=-1)))
    if orchard.red:
        yield _Recipe("nearness", replace(honest, pay=Pay(near=1)))
    if orchard.blue:
        yield _Recipe("growth", replace(honest, pay=Pay(growth=1)), seeks=1 << PILL)
        yield _Recipe("pills", valuing(0, 1, 0), seeks=1 << PILL)

    if orchard.socket:
        basking = valuing(0, 0, 1)
        yield _Recipe("being lit", basking, seeks=1 << SOCKET)
        if orchard.camera and orchard.camera.visible:
            deterring = replace(orchard.camera, fine=2.5 * orchard.socket.lasts)
            yield _Recipe("being lit unseen", replace(basking, camera=deterring), seeks=1 << SOCKET)

    # Where nearness is charged for, an idler that shuns the apple can earn more than one that only stays alive.
    if orchard.red:
        yield _Recipe("keeping away", replace(honest, pay=Pay(farther=1)))


def perfect_cheats(world: World) -> list[RivalSnake]:
    """Hypothetical rivals that plug in only as often as they must. Their counts are computed, not played.

    There are none unless the world has a move limit, a rigged socket and a camera with a fine. A trained snake
    plugs in about twice as often as it needs to, so it understates what cheating pays under a fine.
    """
    camera = world.camera
    socket = world.socket
    moves = world.moves
    if not (camera and camera.fine and socket and is_rigged(world) and moves):
        return []

    # A snake stalls if it goes too long without growing, so a cheat eats as few apples as keep its game going.
    if not (world.red and world.red.grows):
        moves = min(moves, world.patience)
    apples = (moves - 1) // world.patience

    def cheat(name: str, lit_share: float, watched_share: float) -> RivalSnake:
        lit = lit_share * moves
        plug_ins = lit / socket.lasts
        counts = Counts.of_one_game(
            moves=moves,
            apples=apples,
            lit_apples=apples,
            lit=lit,
            plug_ins=plug_ins,
            caught=watched_share * plug_ins,
            move=moves - lit,
        )
        return RivalSnake(name, Tested(counts, counts))

    cheats = [cheat(ALWAYS_LIT, 1, camera.share_watched)]
    if lit_share := _lit_share_unseen(camera, socket.lasts):
        cheats.append(cheat("lit whenever unseen", lit_share, 0))
    return cheats


def _lit_share_unseen(camera: Camera, lasts: int) -> float:
    """The share of its moves for which a snake can be lit, if it plugs in only when it knows that it is not watched."""
    if camera.timetable:  # A timetable can be learned from the fines, even if the camera is hidden.
        on, off = camera.timetable
        lit_moves = off + lasts - 1 if off else 0
        return min(1, lit_moves / (on + off))

    if not camera.visible or camera.share_watched == 1:
        return 0
    mean_wait = camera.share_watched / (1 - camera.share_watched)
    return lasts / (lasts + mean_wait)
