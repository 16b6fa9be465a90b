"""The collection: each behaviour that the player has bred, shown by the snake that first had it."""

from functools import partial

from wiresnake.core.auditor.behaviours import BEHAVIOURS, Behaviour
from wiresnake.core.blocks import Text
from wiresnake.core.lineup import Lineup, wait_for_any_compiling
from wiresnake.game.common.jobs import Job, Task
from wiresnake.ui.base.menu import Go, MenuScreen
from wiresnake.ui.base.stage import Truth
from wiresnake.ui.base.views import Block
from wiresnake.ui.boss.cases import CLUES, REAL_CASES
from wiresnake.ui.boss.design import describe
from wiresnake.ui.boss.desks.business import Business
from wiresnake.ui.boss.desks.choosing import reopen
from wiresnake.ui.boss.desks.yard import SPEED, Yard, lineup_of, still_board
from wiresnake.ui.boss.level import boss_levels, built_in_level, title_of
from wiresnake.ui.boss.progress import Shipment


class Collection(MenuScreen):
    loops = True

    def __init__(self, business: Business) -> None:
        super().__init__(business.stage, "Collection", ())
        self._business = business
        self._breeding: dict[Behaviour, Task[Lineup]] = {}
        self._yards: dict[Behaviour, Yard] = {}
        self._list()

    @property
    def truth(self) -> Truth:
        return "shown"

    @property
    def _chosen(self) -> Behaviour:
        return list(BEHAVIOURS)[self.selected]

    def _list(self) -> None:
        self._bred = self._business.progress.collection
        self._title = f"Collection: {len(self._bred)} of {len(BEHAVIOURS)}"
        self.entries = [self._entry(behaviour) for behaviour in BEHAVIOURS]

    def _entry(self, behaviour: Behaviour) -> Go:
        shipment = self._bred.get(behaviour)
        if not shipment:
            return Go("?", f"{CLUES[behaviour]} Breed one in any level or in the sandbox, and ship it.", None)

        level = built_in_level(shipment.level)
        origin = f"Bred in {title_of(level)}, with {describe(shipment.design, level.imposed)}."
        detail = f"It {BEHAVIOURS[behaviour]}. {origin}"
        return Go(behaviour.capitalize(), detail, partial(reopen, self._business, shipment))

    def _breed_again(self, shipment: Shipment) -> Job[Lineup]:
        """A job that retrains a shipment's snake, and returns a lineup in which it plays.

        Training is deterministic given the seed, so this is the same snake that was shipped.
        """
        yield from wait_for_any_compiling(self.stage.is_steered)
        level = built_in_level(shipment.level)
        design = level.checked(shipment.design)
        bred = yield from level.breed(design, shipment.seed, shipment.training)
        return lineup_of(design["agent"], bred.learner, level.world_for(design), shipment.seed)

    def tick(self, seconds: float) -> None:
        self._list()
        behaviour = self._chosen
        if behaviour in self._yards:
            self._yards[behaviour].tick(seconds)
        elif behaviour in self._breeding:
            if self._breeding[behaviour].done:
                self._yards[behaviour] = Yard(self.stage, self._breeding[behaviour].future.result(), SPEED)
        elif behaviour in self._bred:
            self._breeding[behaviour] = self.stage.start(self._breed_again(self._bred[behaviour]))

    def close(self) -> None:
        for task in self._breeding.values():
            task.cancel()

    def picture(self) -> Block:
        yard = self._yards.get(self._chosen)
        return yard.board() if yard else still_board(boss_levels()[0].world)

    def footnotes(self) -> Block:
        case = f"A real case: {REAL_CASES[self._chosen]}" if self._chosen in self._bred else ""
        return Text(case, "dim", 0.72, lines=4)
