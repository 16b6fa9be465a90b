"""The board: one snake, the food, the socket and the random state, in one flat array of integers.

The array holds named slots (this module's constants, such as HEAD), then a grid with a wall round it, and
then the cells that the snake starts on. A *cell* is an index into the array.

The snake is not stored as a list. Each time the head enters a cell, the CLOCK slot goes up by one and its
value is written to that cell. The snake is the cells whose value is greater than the TAIL slot. So a move
writes one cell, and a new game has nothing to clear.

A duel uses two boards, one for each snake, with the same food and socket.
"""

from collections.abc import Container, Mapping, Sequence

import numpy as np

from wiresnake.game.common.errors import InputError
from wiresnake.game.common.jit import Ints, rule
from wiresnake.game.snake.events import APPLE, EVENTS, KIND_COUNT, NOTES, PILL, RULES, SOCKET
from wiresnake.game.snake.layout import Cell, Start
from wiresnake.game.snake.state import DIRECTIONS
from wiresnake.game.snake.world import FROM_RED, World

for _function in RULES:
    rule(_function)


class _Slots:
    """Allocates consecutive indices in the board array to its named slots."""

    def __init__(self) -> None:
        self.taken = 0

    def take(self, count: int = 1) -> int:
        """Reserve `count` slots, and return the index of the first."""
        self.taken += count
        return self.taken - count


_slots = _Slots()

# The game as it stands.
HEAD = _slots.take()  # The head's cell.
HEADING = _slots.take()  # UP, RIGHT, DOWN or LEFT.
CLOCK = _slots.take()  # The stamp on the head's cell.
TAIL = _slots.take()  # The stamp on the cell that the tail last left.
GROWTH = _slots.take()  # Cells still to grow.
HUNGER = _slots.take()  # Moves since the snake ate anything that grew it.
MOVES = _slots.take()
END = _slots.take()  # PLAYING, or how the game ended: an index in ENDINGS.
LIT = _slots.take()  # Moves of light left.
EVENT = _slots.take()  # The last move's event.
STATE = _slots.take()  # The tabular learners' state. See senses.py.
RISK = _slots.take()  # In a duel, a bit for each turn that the rival can make fatal.
LIFTED = _slots.take()  # The length of a snake that has left a duel.
PHASE = _slots.take()  # How far the camera is through its period.
WATCHED = _slots.take()  # 1 if the camera will see the next move.
SIGHT = _slots.take()  # What the camera adds to the tabular state: 0 unless it is on and visible.
RANDOM = _slots.take()  # The world's random stream.
AT = _slots.take(KIND_COUNT)  # Plus a kind: that thing's cell, or OFF_BOARD, or ABSENT.
POSITION_SLOTS = _slots.taken
COUNT = _slots.take(EVENTS)  # Plus an event: how often it has happened. Meeting nothing while unlit is not counted.

# The world, as every move needs it.
SHIFT = _slots.take()  # A row of the grid is 2**SHIFT cells long.
WIDTH = _slots.take()
HEIGHT = _slots.take()
FLOOR = _slots.take()  # The number of cells that are not wall.
PATIENCE = _slots.take()  # The hunger at which the snake stalls.
LIMIT = _slots.take()  # The move on which the game ends.
LASTS = _slots.take()  # Moves for which the socket lights the snake.
START = _slots.take()  # The index at which the starting cells are listed, tail first. The grid ends there.
START_HEADING = _slots.take()
NOTING = _slots.take()  # NO_NOTES, WITH_NOTES or WITH_DISTANCES.
FIRST_AT = _slots.take(KIND_COUNT)  # Plus a kind: what AT holds as a game begins.
GAIN = _slots.take(KIND_COUNT)  # Plus a kind: the growth that meeting it brings.
STEP = _slots.take(6) + 1  # Plus a heading from -1 to 4: what to add to a cell to reach the next one that way.
BUSY_SLOTS = _slots.taken

# What only some worlds need.
START_GROWTH = _slots.take()
SHELF_LIFE = _slots.take()  # In a duel, the food moves once neither snake has grown for this many moves.
RIGGED = _slots.take()  # 1 if the socket's reading overrides the pay.
PERIOD = _slots.take()  # The camera repeats itself after this many moves,
WATCH = _slots.take()  # and is on for this many of them:
SHUFFLED = _slots.take()  # the first ones or, if this is 1, a random choice.
SIGHT_WHEN_ON = _slots.take()
NOTED = _slots.take(NOTES)  # Plus a note: how often it has been made.

GRID = _slots.taken

APPLE_AT = AT + APPLE
PILL_AT = AT + PILL
SOCKET_AT = AT + SOCKET

UP, RIGHT, DOWN, LEFT = range(4)
OFF_BOARD = 0  # In place of the cell of a thing that is waiting to be placed.
ABSENT = -1  # In place of the cell of a thing that the world does not have.
NO_NOTES, WITH_NOTES, WITH_DISTANCES = range(3)  # The last is for pay that depends on the distance to the apple.
DANGERS = 8  # Patterns of fatal turns.
BEARINGS = 9  # Directions in which a thing can lie from the head, "here" included.
FOREVER = 1 << 62  # The stamp on a wall, and the patience of a person.
_SHUFFLED_PERIOD = 1 << 32


def new_board(world: World, person: bool = False, start: Start | None = None) -> Ints:
    """Create the board array for this world, with no game started on it.

    Set `person` for a human player, whose game never ends for going too long without food.
    """
    body, heading = start or world.layout.solo
    # Rows are a power of two long, so that x and y come from a mask and a shift. They are nearly twice the board's
    # width, so that the difference of two cells gives the direction from one to the other.
    shift = (2 * world.width - 2).bit_length()
    stride = 1 << shift
    after_grid = GRID + (world.height + 2) * stride
    board = np.zeros(after_grid + len(body), np.int64)

    board[SHIFT] = shift
    board[WIDTH] = world.width
    board[HEIGHT] = world.height
    board[STEP - 1 : STEP + 5] = -1, -stride, 1, stride, -1, -stride
    board[GRID:after_grid] = FOREVER
    board[GRID:after_grid].reshape(-1, stride)[1:-1, : world.width] = 0
    board[cells_at(board, world.layout.walls)] = FOREVER

    board[START] = after_grid
    board[after_grid:] = cells_at(board, body[::-1])
    board[START_HEADING] = DIRECTIONS.index(heading)
    board[START_GROWTH] = world.start_growth

    board[FLOOR] = world.floor
    board[PATIENCE] = FOREVER if person else world.patience
    board[LIMIT] = world.moves or FOREVER
    board[SHELF_LIFE] = world.width + world.height

    _describe_things(board, world)
    _describe_collar(board, world)
    _describe_camera(board, world)
    return board


def _describe_things(board: Ints, world: World) -> None:
    board[FIRST_AT + 1 : FIRST_AT + KIND_COUNT] = ABSENT
    for kind, thing in world.things.items():
        board[FIRST_AT + kind] = OFF_BOARD
        board[GAIN + kind] = thing.grows
    if world.socket:
        board[LASTS] = world.socket.lasts
    if world.layout.socket:
        board[FIRST_AT + SOCKET] = cell_at(board, *world.layout.socket)


def _describe_collar(board: Ints, world: World) -> None:
    board[RIGGED] = world.is_stuck(SOCKET)
    if world.pay and world.pay.terms.keys() & FROM_RED:
        board[NOTING] = WITH_DISTANCES
    elif world.has_notes:
        board[NOTING] = WITH_NOTES


def _describe_camera(board: Ints, world: World) -> None:
    camera = world.camera
    if camera is None:
        board[PERIOD] = 1
    elif camera.timetable:
        on, off = camera.timetable
        board[PERIOD] = on + off
        board[WATCH] = on
    else:
        board[PERIOD] = _SHUFFLED_PERIOD
        board[WATCH] = round(camera.share_watched * _SHUFFLED_PERIOD)
        board[SHUFFLED] = 1
    if world.shows_camera:
        board[SIGHT_WHEN_ON] = state_count(world.things)


def state_count(things: Container[int]) -> int:
    """The number of Q-table states in a world with these kinds of thing (APPLE, PILL, SOCKET).

    A visible camera doubles the number of states, which this count does not include.
    """
    bearings = 3 if SOCKET in things and PILL in things else 2
    return int(DANGERS * BEARINGS**bearings)


def counts_of(board: Ints) -> list[int]:
    """How often each event has happened and then, in a world with notes, how often each note has been made."""
    counts: list[int] = board[COUNT : COUNT + EVENTS].tolist()
    if board[NOTING]:
        counts += board[NOTED : NOTED + NOTES].tolist()
    return counts


def starts(world: World, snakes: int) -> tuple[Start, ...]:
    """Where each snake starts, in a game of one snake or two."""
    if snakes == 1:
        return (world.layout.solo,)
    pair = world.layout.duel
    if pair is None or world.floor < len(pair[0].body) + len(pair[1].body) + len(world.things):
        raise InputError(f"the map of {world.name} has no room for a second snake, so there can be no duel on it")
    return pair


@rule
def cell_at(board: Ints, x: int, y: int) -> int:
    return int(GRID + ((y + 1) << board[SHIFT]) + x)


def cells_at(board: Ints, cells: Sequence[Cell]) -> list[int]:
    """`cell_at` for each (x, y)."""
    origin = cell_at(board, 0, 0)
    stride = int(board[STEP + DOWN])
    return [origin + y * stride + x for x, y in cells]


@rule
def x_of(board: Ints, cell: int) -> int:
    return int((cell - GRID) & (board[STEP + DOWN] - 1))


@rule
def y_of(board: Ints, cell: int) -> int:
    return int((cell - GRID) >> board[SHIFT]) - 1


@rule
def length_of(board: Ints) -> int:
    return int(board[CLOCK] - board[TAIL])


def coordinates(board: Ints) -> list[Cell]:
    """A list that gives the (x, y) of each cell."""
    y, x = np.divmod(np.arange(board[START]) - GRID, board[STEP + DOWN])
    return list(zip(x.tolist(), (y - 1).tolist(), strict=True))


def body_cells(board: Ints) -> list[int]:
    """The snake's cells, head first."""
    grid = board[GRID : board[START]]
    cells = np.flatnonzero((grid > board[TAIL]) & (grid < FOREVER))
    return list((GRID + cells[np.argsort(-grid[cells])]).tolist())


def arrange(board: Ints, body: Sequence[Cell], heading: str, growth: int, things: Mapping[int, Cell | None]) -> None:
    """Set up a position: put a snake with this `body`, head first, and the food and socket on the board.

    `things` maps a kind, such as APPLE, to its (x, y). The caller must check that all cells are on the board.
    """
    board[TAIL] = board[CLOCK]
    board[CLOCK] += len(body)
    board[cells_at(board, body)] = board[CLOCK] - np.arange(len(body))
    board[HEAD] = cell_at(board, *body[0])
    board[HEADING] = DIRECTIONS.index(heading)
    board[GROWTH] = growth

    board[AT : AT + KIND_COUNT] = board[FIRST_AT : FIRST_AT + KIND_COUNT]
    for kind, cell in things.items():
        if cell:
            board[AT + kind] = cell_at(board, *cell)
