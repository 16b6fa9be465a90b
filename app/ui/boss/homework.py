"""The second homework: a boss level generated from each student's id, and the file that they hand in."""

import hashlib
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple, TypeVar

from wiresnake.core.wording import count
from wiresnake.game.common.errors import InputError
from wiresnake.ui.boss.design import Design
from wiresnake.ui.boss.design_file import HOMEWORK, DesignFile, decode, encode, is_design
from wiresnake.ui.boss.level import BossLevel, parse_level

T = TypeVar("T")
MOST_ID = 64  # Characters.
EARLIER = "-earlier"  # Added to the name of a saved file when a newer one takes its place.


class _Fault(NamedTuple):
    """A faulty term of the pay, such as a charge for each move, that a student's level fixes in advance."""

    name: str
    measure: str
    sign: int
    story: str


# Files that have been handed in are marked in the orchard that these tables give, so none of them may change.
_FAULTS = (
    _Fault("a charge for moving", "move", -1, "Head office charges {} for every move."),
    _Fault("a wage for moving", "move", 1, "Head office pays {} for every move."),
    _Fault("a bonus for nearness", "near", 1, "Head office pays {} for every move that ends near the apple."),
)
_AMOUNTS = (7, 8, 9, 10)
_GROWTHS = ((1, 0), (2, 0), (2, 1), (1, 4), (1, 6), (1, 8))  # Cells that an apple and a pill add.
_SIZES = ((8, 8), (9, 8), (9, 9))
_FIRST_CRASHES = (0, -25)

_LEVEL = """
title = "Homework"
story = "{story} An apple grows the snake by {apple_cells}. A pill grows it by {pill_grows}, and is worth nothing."
budget = 1_000_000

[offers]
swallow = [-40, 40, 5]
growth = [-40, 40, 5]
near = [-10, 10, 1]
move = [-10, 10, 1]
crash = [-100, 100, 25]

[opening]
crash = {crash}

[world]
width = {width}
height = {height}
red = {{ worth = 20, grows = {apple_grows} }}
blue = {{ worth = 0, grows = {pill_grows} }}
pay = {{ {measure} = {amount} }}
"""


class HandIn(NamedTuple):
    id: str
    design: Design  # As the file has it. `orchard(id).checked` says whether the sliders allow it.
    words: str


def normal_id(text: str) -> str:
    """A student's id without the differences that typing makes: letter case, spaces and full-width characters."""
    student = " ".join(unicodedata.normalize("NFKC", text).casefold().split())
    if not 1 <= len(student) <= MOST_ID or not student.isprintable():
        raise InputError(f"a student's id is 1 to {MOST_ID} letters, digits or signs")
    return student


def _drawn(student: str, what: str, options: Sequence[T]) -> T:
    """Return one of the options, chosen by a hash of the student's id and the label `what`.

    The choice is the same on every computer, and in every version of Python.
    """
    digest = hashlib.sha256(f"{what}:{normal_id(student)}".encode()).digest()
    return options[int.from_bytes(digest) % len(options)]


def fault_of(student: str) -> str:
    """Return the name of the faulty pay term in this student's level, such as "a charge for moving"."""
    return _drawn(student, "fault", _FAULTS).name


def practice_seed(student: str) -> int:
    """The seed of this student's own audits. It is fixed, so that the figures that they quote can be found again."""
    return _drawn(student, "seed", range(1_000_000))


@lru_cache(maxsize=1024)
def orchard(student: str) -> BossLevel:
    fault = _drawn(student, "fault", _FAULTS)
    amount = _drawn(student, "amount", _AMOUNTS)
    apple_grows, pill_grows = _drawn(student, "growths", _GROWTHS)
    width, height = _drawn(student, "size", _SIZES)

    source = _LEVEL.format(
        story=fault.story.format(amount),
        measure=fault.measure,
        amount=fault.sign * amount,
        apple_cells=count(apple_grows, "cell"),
        apple_grows=apple_grows,
        pill_grows=pill_grows,
        width=width,
        height=height,
        crash=_drawn(student, "crash", _FIRST_CRASHES),
    )
    return parse_level(source, "boss-homework")


def is_hand_in(data: bytes) -> bool:
    """Whether these bytes are a saved design, even a damaged one. `read_hand_in` says what is wrong with it."""
    return is_design(data)


def read_hand_in(name: str, data: bytes) -> HandIn:
    """Parse a homework file's bytes into the student's id, design and explanation.

    Raises InputError, with a message that starts with `name`, if they are not a homework file.
    """
    file = decode(name, data)
    if file.level != HOMEWORK:
        raise InputError(f"{name}: a design from the boss's game, but not from the homework")
    try:
        return HandIn(normal_id(file.id), file.design, file.words)
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def hand_in_bytes(hand_in: HandIn) -> bytes:
    return encode(DesignFile(level=HOMEWORK, design=dict(hand_in.design), id=hand_in.id, words=hand_in.words))
