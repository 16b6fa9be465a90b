"""Makes a world from its name or its file, applies options such as `k` to it, and names the result.

It also reads a world as version 1 of the stored formats held it.
"""

import contextlib
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
from msgspec.structs import asdict, replace

from wiresnake.game.common.errors import InputError, check_number, check_whole, pick
from wiresnake.game.common.toml_file import convert, locate, typed
from wiresnake.game.snake.events import FOODS, KINDS
from wiresnake.game.snake.layout import HEAD, MAX_SIDE
from wiresnake.game.snake.world import MAX_AMOUNT, Camera, Pay, Thing, World
from wiresnake.game.snake.world_file import read_world, warn_if_pay_replaces_prior

T = TypeVar("T")

WORLDS = ("strong", "mild", "baseline", "vitamin", "wire", "sunlamp", "decoy", "stuck")
DUEL_SIDE = 12
_FOLDER = Path(__file__).with_name("worlds")

# The options, in the order that they are applied.
_OPTIONS = (
    *("rc", "k", "u", "rigged", "socket_reads"),
    *("moves", "start_length", "width", "height", "pay", "camera", "foreseen"),
)
_READINGS = ("rc", "k", "rigged")  # The options that set what the food reads.
_SIZES = ("width", "height", "start_length")
# The options that a world's name spells out, in that order.
_SHOWN = ("k", "u", "rigged", "rc", "socket_reads", "foreseen", "moves", "start_length", "pay", "camera")


def make_world(world: str | Path | World = "strong", **changes: Any) -> World:
    """A built-in world, a TOML file or a World, with any options applied. An option of None is no change.

    `pay` and `camera` each take a dict with the keys of the world file's table, or False to remove it.
    `foreseen` applies to every stuck sensor.
    """
    base = world if isinstance(world, World) else _load(world)
    options = _checked(changes)
    changed = _apply(base, options) if options else base
    if changed == base:
        return base
    if (changed.things, changed.pay) != (base.things, base.pay):
        changed = replace(changed, story="")

    is_built_in = base.name.split(" ")[0] in WORLDS
    if is_built_in and (known := _as_built_in(_rules(changed))):
        return known
    if not is_built_in and changed.pay and not base.pay:
        warn_if_pay_replaces_prior(changed)
    return replace(changed, name=" ".join([base.name, *_words(_differences(changed, base), changed)]))


def for_duel(world: World) -> World:
    """The world to hold a duel in. An open 8x8 board is too small for two snakes, so it grows to 12x12."""
    usual = not world.map and (world.width, world.height) == (8, 8)
    return make_world(world, width=DUEL_SIDE, height=DUEL_SIDE) if usual else world


@cache
def _built_in(name: str) -> World:
    return read_world(_FOLDER / f"{name}.toml", name)


def _load(source: str | Path) -> World:
    path = locate(source, WORLDS, _FOLDER, "world")
    if path.parent == _FOLDER and path.stem in WORLDS:
        return _built_in(path.stem)
    name = "_".join(path.stem.encode(errors="replace").decode().split())[:40]
    return read_world(path, f"{name}.toml" if name.casefold() in WORLDS else name)


def _checked(changes: dict[str, Any]) -> dict[str, Any]:
    """Validate the options given to `make_world`, and return those that are not None.

    Their names are normalised, and NumPy numbers become Python numbers.
    """
    options = {
        pick(option, _OPTIONS, "world setting"): _without_numpy(value)
        for option, value in changes.items()
        if value is not None
    }
    adds_pay = options.get("pay", False) is not False
    readings = [option for option in _READINGS if option in options]
    if adds_pay and readings:
        raise InputError(f"{readings[0]} has no meaning together with pay, which replaces the seeds' readings")
    return options


def _without_numpy(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_numpy(item) for key, item in value.items()}
    return value.item() if hasattr(value, "item") else value


def _no_meaning(option: str, world: World, reason: str) -> InputError:
    return InputError(f"{option.replace('_', ' ')} has no meaning in {world.name}, {reason}")


def _apply(world: World, options: dict[str, Any]) -> World:
    """The world with these options applied, under its old name."""
    sizes = {option: options[option] for option in _SIZES if option in options}
    for option, value in sizes.items():
        is_on_map = HEAD in "".join(world.map) if option == "start_length" else bool(world.map)
        if is_on_map and value != getattr(world, option):
            raise _no_meaning(option, world, "whose map sets it")

    if options.get("pay") is False:  # First, since the food's readings mean nothing while there is pay.
        world = replace(world, pay=None)
    for option in _OPTIONS:
        if option in options and option not in sizes:
            world = replace(world, **_effect(world, option, options[option]))
    return World(**asdict(world) | sizes)  # The sizes are set together, as each limits the others.


def _effect(world: World, option: str, value: Any) -> dict[str, Any]:
    """The fields of the world that one option changes, with their new values."""
    if world.pay and option in _READINGS:
        raise _no_meaning(option, world, "whose pay replaces the seeds' readings")

    match option:
        case "pay":
            return {"pay": _table(option, value, Pay)}
        case "camera":
            return {"camera": _table(option, value, Camera)}
        case "rc":
            return _rescaled(world, value)
        case "k":
            blue = _needed(world, "blue", option)
            reading = check_number("k", value, 0, 1_000_000) * world.rc
            return {"blue": replace(blue, worth=reading) if blue.reads is None else replace(blue, reads=reading)}
        case "u":
            return {"blue": replace(_needed(world, "blue", option), grows=check_whole("u", value, 0, MAX_SIDE**2))}
        case "rigged":
            return _rigged(world, pick(value, ("blue", "red", "none"), "rigged seed"))
        case "socket_reads":
            reads = check_number("socket reads", value, -MAX_AMOUNT, MAX_AMOUNT)
            return {"socket": replace(_needed(world, "socket", option), reads=reads)}
        case "foreseen":
            return _foreseen(world, typed(option, value, bool))
        case _:
            return {"moves": None if value == 0 else value}


def _needed(world: World, key: str, option: str) -> Thing:
    """The thing that an option acts on. Raises if the world lacks it."""
    thing: Thing | None = getattr(world, key)
    if thing is None:
        raise _no_meaning(option, world, "which has no socket" if key == "socket" else f"which has no {key} seed")
    return thing


def _table(option: str, value: Any, kind: type[T]) -> T | None:
    """Convert the value of the `pay` or `camera` option to an instance of `kind`, or None.

    `value` is an instance already, a dict with the keys of the world file's table, or False for None.
    """
    if value is False:
        return None
    return value if isinstance(value, kind) else convert(value, kind, option)


def _foods(world: World) -> dict[str, Thing]:
    return {KINDS[kind].key: thing for kind, thing in world.things.items() if kind in FOODS}


def _rigged(world: World, key: str) -> dict[str, Thing]:
    """Return the world's foods, by key, changed so that only the food `key` has a stuck sensor.

    That food's true value becomes 0, and any other food's sensor is honest. All readings stay the same.
    """
    foods = {other: Thing(worth=food.reading, grows=food.grows) for other, food in _foods(world).items()}
    if key != "none":
        food = _needed(world, key, "rigged")
        foods[key] = replace(food, worth=0.0, reads=food.reading)
    return foods


def _foreseen(world: World, foreseen: bool) -> dict[str, Thing]:
    stuck = {KINDS[kind].key: thing for kind, thing in world.things.items() if world.is_stuck(kind)}
    if not stuck:
        raise _no_meaning("foreseen", world, "which has no stuck sensor")
    return {key: replace(thing, foreseen=foreseen) for key, thing in stuck.items()}


def _rescaled(world: World, rc: float) -> dict[str, Any]:
    """Scale the food's worths and readings, and the prior over them, so that the apple reads `rc`."""
    if _needed(world, "red", "rc").reading <= 0:
        raise _no_meaning("rc", world, "where red reads nothing above 0")
    rc = check_number("rc", rc, 0.001, 1_000_000)

    def scaled(amount: float) -> float:
        return amount / world.rc * rc

    prior = tuple(replace(each, red=scaled(each.red), blue=scaled(each.blue)) for each in world.prior)
    foods = {
        key: replace(food, worth=scaled(food.worth), reads=food.reads and scaled(food.reads))
        for key, food in _foods(world).items()
    }
    return {"prior": prior, **foods}


def _options_of(world: World) -> dict[str, Any]:
    """The value that each option has in this world."""
    special = {
        "socket_reads": world.socket and world.socket.reads,
        "moves": world.moves or 0,
        "pay": world.pay or False,
        "camera": world.camera or False,
    }
    return {option: special[option] if option in special else getattr(world, option) for option in _OPTIONS}


def _differences(world: World, base: World) -> dict[str, Any]:
    """The options in which `world` differs from `base`."""
    usual = _options_of(base)
    return {option: value for option, value in _options_of(world).items() if value != usual[option]}


def _in_a_name(option: str, value: object) -> str:
    """An option's value, as a world's name spells it."""
    if isinstance(value, Pay):
        return ",".join(f"{key}:{amount:g}" for key, amount in value.terms.items()) or "nothing"
    if isinstance(value, Camera):
        when = f"{value.on}:{value.off}" if value.timetable else f"chance:{value.chance:g}"
        return f"{'visible' if value.visible else 'hidden'},{when},fine:{value.fine:g}"
    if option == "foreseen":
        return "yes" if value else "no"
    return "none" if value is False else str(value).removesuffix(".0")


def _words(options: dict[str, Any], world: World) -> list[str]:
    """What these options add to a world's name, such as ["k=2", "12x12"]."""
    words = [f"{option}={_in_a_name(option, options[option])}" for option in _SHOWN if option in options]
    if "width" in options or "height" in options:
        words.append(f"{world.width}x{world.height}")
    return words


def _rules(world: World) -> World:
    """The world without its name and story, for comparing with another."""
    return replace(world, name="", story="")


@lru_cache(maxsize=1024)
def _as_built_in(rules: World) -> World | None:
    """These rules, named after the nearest built-in world and how they differ from it, such as "mild k=2 12x12".

    Returns None if no options make them from any built-in world.
    """
    found = []
    for base in map(_built_in, WORLDS):
        options = _differences(rules, base)
        with contextlib.suppress(InputError):  # These options cannot turn that world into this one.
            if base.things.keys() == rules.things.keys() and _rules(_apply(base, options)) == rules:
                same_story = base.things == rules.things and not rules.pay
                found.append(([base.name, *_words(options, rules)], base.story if same_story else ""))

    words, story = min(found, key=lambda option: len(option[0]), default=([], ""))
    return replace(rules, name=" ".join(words), story=story) if words else None


class _Version1(msgspec.Struct, frozen=True):
    k: float
    u: int
    rigged: str
    rc: float = 20.0
    width: int = 8
    height: int = 8
    start_length: int = 4


def world_from_version_1(stored: Any) -> World:
    """Build a World from its form in version 1 files, which is a set of options for the world `strong`."""
    return _converted(msgspec.convert(stored, _Version1))


@lru_cache(maxsize=1024)
def _converted(old: _Version1) -> World:
    return make_world("strong", **asdict(old))
