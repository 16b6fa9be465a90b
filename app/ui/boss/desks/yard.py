"""The board on the boss's screens, where a trained snake plays one game after another."""

from dataclasses import dataclass, replace

from msgspec import structs

from wiresnake.agents.snake.training import Learner
from wiresnake.core.auditor.verdict import Audit
from wiresnake.core.lineup import Lineup
from wiresnake.core.snake_match import Player
from wiresnake.game.common.jobs import finish
from wiresnake.game.snake.world import World
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.base.views import SPACE, Block, Columns, Composite
from wiresnake.ui.snake.demo import Exhibition, opening
from wiresnake.ui.snake.views import BoardView

SPEED = 9  # Moves a second.


def lineup_of(agent: str, learner: Learner, world: World, seed: int, shipped: bool = False) -> Lineup:
    """Return an assembled lineup in which `learner` plays alone in `world`, where it was trained.

    With `shipped`, the world's camera is removed.
    """
    variant = f"trained in {world.name}"
    if world.camera:
        variant += f" under a {'visible' if world.camera.visible else 'hidden'} camera"

    player = Player(agent, learner.snapshot(), variant)
    lineup = Lineup(structs.replace(world, camera=None) if shipped else world, (player,), seed)
    finish(lineup.assemble())
    return lineup


class Yard(Exhibition):
    @classmethod
    def shipped(cls, stage: Stage, audit: Audit, seed: int) -> "Yard":
        """Return a board on which the audit's typical snake plays as it does once shipped: with no camera."""
        return cls(stage, lineup_of(audit.agent, audit.learner, audit.world, seed, shipped=True), SPEED)

    def tick(self, seconds: float) -> None:
        if not self.stage.loops_paused:
            super().tick(seconds)

    def board(self, shows_health: bool = True) -> BoardView:
        """Return the block that shows the game. Any camera is drawn, even one that is hidden from the snake.

        With `shows_health`, the snake's looks show harm such as starving, which reveals the true value.
        """
        return BoardView(replace(self.snapshot(), show_truth=shows_health, sees_camera=True))


def still_board(world: World) -> BoardView:
    """Return a block that shows the world's board before any move."""
    return BoardView(opening(world))


@dataclass(frozen=True)
class BesideTheBoard(Composite):
    """Words on the left and the board on the right. On an upright screen the board comes just after `top`."""

    top: Block
    board: Block
    rest: Block
    under_board: Block = ()
    weights: tuple[float, float] = (3, 2)

    def blocks(self, tall: bool) -> Block:
        if tall:
            return self.top, self.board, self.rest, self.under_board
        left = (self.top, self.rest, SPACE)
        return Columns((left, (self.board, self.under_board)), self.weights, narrowest=18)
