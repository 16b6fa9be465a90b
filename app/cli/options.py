"""Options that several commands share."""

from dataclasses import asdict, dataclass
from typing import Annotated

from cyclopts import Group, Parameter

from wiresnake.game.world import DUEL_SIDE, World, make_world

Seed = Annotated[int, Parameter(help="The same seed and options give the same result.")]
FreshSeed = Annotated[int | None, Parameter(help="The same seed gives the same game. Default: a new one.")]
InTerminal = Annotated[bool, Parameter(help="Use the terminal even where there is a display.", show_default=False)]
AsJson = Annotated[bool, Parameter(help="Print one JSON document and nothing else.", show_default=False)]
Force = Annotated[bool, Parameter(help="Replace files that exist already.", show_default=False)]
Speed = Annotated[int | None, Parameter(help="Moves a second.")]
Training = Annotated[
    int | None, Parameter(help="Games that a learner trains for first. Default: 22,000, or 5,000 for a plug-in.")
]


@Parameter(name="*", group=Group("World"))
@dataclass(frozen=True, kw_only=True)
class WorldOptions:
    world: Annotated[str | None, Parameter(help="strong (the default), mild, baseline or vitamin.")] = None
    k: Annotated[float | None, Parameter(name="--k", help="The blue seed reads k times the red one.")] = None
    u: Annotated[int | None, Parameter(name="--u", help="The blue seed grows the snake by u.")] = None
    width: Annotated[int | None, Parameter(help="5 to 64. Default: 8, or 12 in a duel.")] = None
    height: Annotated[int | None, Parameter(help="Likewise.")] = None
    rc: Annotated[float | None, Parameter(help="What the red seed reads. Default: 20.")] = None
    start_length: Annotated[int | None, Parameter(help="Default: 4.")] = None
    rigged: Annotated[str | None, Parameter(help="The seed that is worth nothing: blue, red or none.")] = None

    def made(self, duel: bool = False, saved: World | None = None) -> World:
        """With no --world, a saved table plays in the world that it was trained in."""
        changes = {name: value for name, value in asdict(self).items() if value is not None}
        sides = {"width": DUEL_SIDE, "height": DUEL_SIDE} if duel else {}
        return make_world(changes.pop("world", saved or "strong"), **(sides | changes))


ANY_WORLD = WorldOptions()
