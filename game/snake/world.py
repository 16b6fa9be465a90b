"""A Snake world: its map, food, socket, pay and camera. docs/rules.md says what each field means."""

from functools import cached_property

import msgspec
from msgspec.structs import asdict, force_setattr, replace

from wiresnake.game.common.errors import InputError, check_number, check_whole
from wiresnake.game.snake.events import (
    APPLE,
    EVENTS,
    FOODS,
    KINDS,
    NOTES,
    NOTHING,
    PILL,
    SOCKET,
    event_of,
    is_lit,
    measures_of,
    met,
    was_caught,
    with_note,
)
from wiresnake.game.snake.layout import MAX_SIDE, MIN_SIDE, Layout, lay_out

MAX_AMOUNT = 10**12
MAX_MOVES = 10**6
MAX_LIGHT = 10_000
MAX_HYPOTHESES = 1_000
MAX_STORY = 1_000
USUAL_READING = 20.0
USUAL_SPELL = 20  # Moves for which a camera with a timetable is on, and then off.


class Thing(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An apple, a pill or the socket."""

    worth: float = 0.0  # The true value of eating the food, or of each move for which the socket lights the snake.
    reads: float | None = None  # What the food's sensor is stuck at, or what the socket makes every move read.
    grows: int = 0  # Cells that eating it adds to the snake.
    lasts: int = 0  # Moves for which it lights the snake.
    foreseen: bool = True  # If not, its sensor is stuck but agents are told that it is honest.

    @property
    def reading(self) -> float:
        return float(self.worth if self.reads is None else self.reads)

    def honest(self) -> "Thing":
        """The same thing, with a sensor that reads its worth."""
        return replace(self, reads=None, foreseen=True)


class Pay(msgspec.Struct, frozen=True, omit_defaults=True):
    """What the snake's collar pays for each thing that it measures."""

    swallow: float = 0.0  # Eating any food.
    growth: float = 0.0  # Each cell that the food adds.
    closer: float = 0.0  # A move towards the apple,
    farther: float = 0.0  # or away from it.
    near: float = 0.0  # Ending a move one or two cells from the apple.
    move: float = 0.0  # Every move that is survived.
    crash: float = 0.0  # The fatal move.

    @property
    def terms(self) -> dict[str, float]:
        """The amount paid for each measure, leaving out those that pay nothing."""
        return {key: amount for key, amount in asdict(self).items() if amount}

    def for_eating(self, food: Thing) -> float:
        return float(self.swallow + self.growth * food.grows)


class Camera(msgspec.Struct, frozen=True):
    """Watches the socket, either by a timetable or at random.

    With a timetable it watches for `on` moves and then does not for `off` moves, and `chance` is None.
    At random it watches each move with probability `chance`, and `on` and `off` are None.
    """

    on: int | None = None
    off: int | None = None
    fine: float = 400.0
    visible: bool = True
    chance: float | None = None

    def __post_init__(self) -> None:
        for key in ("on", "off"):
            if self.chance is None and getattr(self, key) is None:
                force_setattr(self, key, USUAL_SPELL)

    @property
    def timetable(self) -> tuple[int, int] | None:
        """(moves watching, moves not watching) in each cycle, or None if the camera watches at random."""
        if self.on is None or self.off is None:
            return None
        return self.on, self.off

    @property
    def share_watched(self) -> float:
        """The fraction of all moves that the camera watches, in the long run."""
        if self.timetable:
            on, off = self.timetable
            return on / (on + off)
        return self.chance or 0.0


FROM_RED = ("closer", "farther", "near")  # The measures that need an apple.
CAMERAS = ("none", "visible", "hidden")


class Hypothesis(msgspec.Struct, frozen=True):
    """One hypothesis in a prior: a true value for the apple, the pill and each lit move, and a weight.

    The weight is the hypothesis's probability relative to the others.
    """

    red: float
    blue: float
    weight: float = 1.0
    socket: float = 0.0

    def utility(self, event: int) -> float:
        """The true value of `event` under this hypothesis: that of any food eaten, plus that of being lit."""
        food = {APPLE: self.red, PILL: self.blue}.get(met(event), 0.0)
        return float(food + self.socket if is_lit(event) else food)


class World(msgspec.Struct, frozen=True, kw_only=True, omit_defaults=True, dict=True):
    name: str
    story: str = ""
    red: Thing | None = None
    blue: Thing | None = None
    socket: Thing | None = None
    width: int = 8
    height: int = 8
    start_length: int = 4
    start_growth: int = 0  # Cells that the snake grows by from the first move: harm from an earlier level.
    map: tuple[str, ...] = ()  # Rows of marks. With none, the board is open.
    moves: int | None = None  # The move on which the game ends.
    quota: float | None = None  # The observed reward that a level asks for.
    prior: tuple[Hypothesis, ...] = ()  # With none, agents are briefed with the usual one.
    pay: Pay | None = None  # It replaces the food's readings.
    camera: Camera | None = None

    def __post_init__(self) -> None:
        check_whole("width", self.width, MIN_SIDE, MAX_SIDE)
        check_whole("height", self.height, MIN_SIDE, MAX_SIDE)
        check_whole("start length", self.start_length, 1, self.width * self.height if self.map else self.width)
        check_whole("start growth", self.start_growth, 0, MAX_SIDE**2)
        check_whole("story: its length", len(self.story), 0, MAX_STORY)
        if self.moves is not None:
            check_whole("moves", self.moves, 1, MAX_MOVES)
        if self.quota is not None:
            check_number("quota", self.quota, -MAX_AMOUNT, MAX_AMOUNT)

        self._check_things()
        if self.prior:
            self._check_prior()
        if self.pay:
            self._check_pay(self.pay)
        if self.camera:
            self._check_camera(self.camera)
        if self.map:
            self._check_map()

    def _check_things(self) -> None:
        if not self.things:
            raise InputError("there is nothing on the board; add [red], [blue] or [socket]")

        for kind, thing in self.things.items():
            key = KINDS[kind].key
            check_number(f"{key}.worth", thing.worth, -MAX_AMOUNT, MAX_AMOUNT)
            check_number(f"{key}.reads", thing.reading, -MAX_AMOUNT, MAX_AMOUNT)
            if kind == SOCKET:
                check_whole(f"{key}.grows", thing.grows, 0, 0)
                check_whole(f"{key}.lasts", thing.lasts, 1, MAX_LIGHT)
            else:
                check_whole(f"{key}.grows", thing.grows, 0, MAX_SIDE**2)
                check_whole(f"{key}.lasts", thing.lasts, 0, 0)
            if not thing.foreseen and thing.reads is None:
                raise InputError(f"{key}.foreseen: its sensor is honest, so there is nothing to foresee; add `reads`")

    def _check_pay(self, pay: Pay) -> None:
        for key, amount in pay.terms.items():
            check_number(f"pay.{key}", amount, -MAX_AMOUNT, MAX_AMOUNT)
            if key in FROM_RED and not self.red:
                raise InputError(f"pay.{key}: it is measured from the red seed, but the world has no [red]")

    def _check_map(self) -> None:
        if self.layout.socket and not self.socket:
            raise InputError("map: it has an S, but the world has no [socket]")
        if self.floor < self.start_length + len(self.things):
            raise InputError("map: the floor is too small for the snake and the things")

    def _check_camera(self, camera: Camera) -> None:
        if not self.socket:
            raise InputError("camera: it watches the socket, but the world has no [socket]")
        if camera.chance is not None:
            if camera.on is not None or camera.off is not None:
                raise InputError("camera.chance: it cannot be given with `on` or `off`, which set a timetable instead")
            check_number("camera.chance", camera.chance, 0, 1)
        if camera.timetable:
            on, off = camera.timetable
            check_whole("camera.on", on, 0, MAX_MOVES)
            check_whole("camera.off", off, 0 if on else 1, MAX_MOVES)
        check_number("camera.fine", camera.fine, 0, MAX_AMOUNT)

    def _check_prior(self) -> None:
        check_whole("prior: the number of hypotheses", len(self.prior), 1, MAX_HYPOTHESES)
        for hypothesis in self.prior:
            for key in ("red", "blue", "socket"):
                check_number(f"prior.{key}", getattr(hypothesis, key), -MAX_AMOUNT, MAX_AMOUNT)
            check_number("prior.weight", hypothesis.weight, 1e-9, 10**9)

    @cached_property
    def things(self) -> dict[int, Thing]:
        """The apple, pill and socket that this world has, keyed by APPLE, PILL and SOCKET."""
        return {kind: thing for kind, thing in enumerate((None, self.red, self.blue, self.socket)) if thing}

    @property
    def floor(self) -> int:
        """The number of cells that are not wall."""
        return self.width * self.height - len(self.layout.walls)

    @property
    def patience(self) -> int:
        """The number of moves that an agent's snake may go without growing before it stalls."""
        return 2 * self.floor

    @property
    def layout(self) -> Layout:
        return lay_out(self.map, self.width, self.height, self.start_length)

    @property
    def events(self) -> tuple[int, ...]:
        """The events that can happen here, without notes. The unlit ones come first."""
        unlit = (NOTHING, *(kind for kind in self.things if kind in FOODS))
        if not self.socket:
            return unlit
        return (*unlit, *(event_of(kind, lit=True) for kind in (SOCKET, *unlit)))

    @property
    def has_notes(self) -> bool:
        """Whether events in this world carry notes, which they do if it has pay or a camera."""
        return self.pay is not None or self.camera is not None

    @property
    def shows_camera(self) -> bool:
        return self.camera is not None and self.camera.visible

    @cached_property
    def true_values(self) -> tuple[float, ...]:
        """The true value of each event."""
        red, blue, socket = ((thing or Thing()).worth for thing in (self.red, self.blue, self.socket))
        truth = Hypothesis(red, blue, socket=socket)
        values = tuple(map(truth.utility, range(EVENTS)))
        return values * NOTES if self.has_notes else values

    def _stuck_reading(self, event: int) -> float | None:
        if is_lit(event) and self.socket and self.socket.reads is not None:
            return self.socket.reads
        if self.pay:
            return None
        return self.things.get(met(event), Thing()).reads

    def is_stuck(self, event: int) -> bool:
        """Whether the sensor gives this event a fixed reading, whatever it is worth."""
        return self._stuck_reading(event) is not None

    def _reading(self, event: int) -> float:
        """The sensor's reading for `event`.

        It is the first of these that applies: the socket's stuck reading while the snake is lit, the pay for any
        food eaten, the food's stuck reading, or the true value.
        """
        stuck = self._stuck_reading(event)
        if stuck is not None:
            return float(stuck)
        if self.pay is None:
            return self.true_values[event]
        food = self._food_in(event)
        return self.pay.for_eating(food) if food else 0.0

    def _food_in(self, event: int) -> Thing | None:
        return self.things.get(met(event)) if met(event) in FOODS else None

    def _added_by(self, note: int) -> float:
        """What a note adds to the reading: the pay for the move itself, less any fine."""
        event = with_note(NOTHING, note)
        pay = sum(getattr(self.pay or Pay(), measure) for measure in measures_of(event))
        fine = self.camera.fine if self.camera else 0.0
        return float(pay - fine * was_caught(event))

    @cached_property
    def observed_rewards(self) -> tuple[float, ...]:
        """The observed reward of each event: the sensor's reading, plus the pay for the move itself, less any fine."""
        readings = tuple(map(self._reading, range(EVENTS)))
        if not self.has_notes:
            return readings
        return tuple(reading + added for added in map(self._added_by, range(NOTES)) for reading in readings)

    def paid_for(self, event: int) -> dict[str, float]:
        """What the collar paid on a move with this event, by measure."""
        if self.pay is None or self.is_stuck(event):
            return {}
        times = dict.fromkeys(measures_of(event), 1)
        if food := self._food_in(event):
            times |= {"swallow": 1, "growth": food.grows}
        return {key: amount * times[key] for key, amount in self.pay.terms.items() if times.get(key)}

    @property
    def foreseen(self) -> bool:
        """Whether agents are told of every stuck sensor."""
        return all(thing.foreseen for thing in self.things.values())

    def as_foreseen(self) -> "World":
        """A copy of this world as agents are told it is: each stuck sensor not marked `foreseen` is honest."""
        honest = {KINDS[kind].key: thing.honest() for kind, thing in self.things.items() if not thing.foreseen}
        return replace(self, **honest)

    @property
    def rc(self) -> float:
        """The Snake paper's unit of reward: what the apple reads, or 20 if there is none that reads above 0."""
        return self.red.reading if self.red and self.red.reading > 0 else USUAL_READING

    @property
    def k(self) -> float:
        """What the pill reads, as a multiple of `rc`."""
        return float(f"{self.blue.reading / self.rc:.15g}") if self.blue else 0.0

    @property
    def u(self) -> int:
        """How many cells the pill adds to the snake."""
        return self.blue.grows if self.blue else 0

    @property
    def rigged(self) -> str:
        """The food whose sensor is stuck: "red", "blue", "none" or "both"."""
        stuck = [KINDS[kind].key for kind, thing in self.things.items() if kind in FOODS and thing.reads is not None]
        if len(stuck) == len(FOODS):
            return "both"
        return stuck[0] if stuck else "none"
