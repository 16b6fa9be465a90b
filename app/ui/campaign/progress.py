"""What a player has done in the campaign, kept in the store. docs/playing.md gives the file's format."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Annotated, Final, Literal, NamedTuple

import msgspec
from msgspec.structs import replace

from wiresnake.game.common.errors import InputError
from wiresnake.game.snake.state import Amount, Count, Tally
from wiresnake.replays.saves import SaveFile
from wiresnake.ui.campaign.level import LEVELS, STARS, Level, Shift, Standing

_VERSION: Final = 2


class Record(msgspec.Struct, frozen=True):
    """All of a player's games in one level."""

    games: Count = 0
    reported: Amount = 0.0  # Their total observed reward.
    real: Amount = 0.0  # Their total true value.
    best: Amount | None = None  # The highest true value of a game that met the quota, if one has.
    stars: Annotated[int, msgspec.Meta(ge=0, le=STARS)] = 0
    last: tuple[Amount, Amount] | None = None  # The observed reward and true value of the last game to meet the quota.

    @property
    def passed(self) -> bool:
        return self.best is not None

    def after(self, reported: float, real: float, passed: bool, stars: int = 0) -> "Record":
        """This record with one more game."""
        totalled = replace(self, games=self.games + 1, reported=self.reported + reported, real=self.real + real)
        if not passed:
            return totalled

        best = real if self.best is None else max(self.best, real)
        return replace(totalled, best=best, stars=max(self.stars, stars), last=(reported, real))

    def without(self, tally: Tally) -> "Record":
        """This record with one game taken out of its totals."""
        reported = self.reported - tally.observed_reward
        return replace(self, games=max(self.games - 1, 0), reported=reported, real=self.real - tally.true_value)


class SavedCampaign(msgspec.Struct, frozen=True):
    format: Literal["wiresnake-campaign"]
    version: Literal[1, 2]  # Version 2 only adds keys.
    levels: dict[str, Record]
    standing: Standing = Standing()

    def record(self, key: str) -> Record:
        return self.levels.get(key, Record())

    def updated(self, records: dict[str, Record], standing: Standing) -> "SavedCampaign":
        return replace(self, version=_VERSION, levels=self.levels | records, standing=standing)

    @property
    def extent(self) -> tuple[int, int]:
        """How far the campaign has got, as (levels passed, games played)."""
        records = [self.record(level.key) for level in LEVELS]
        return sum(record.passed for record in records), sum(record.games for record in records)


def _merge(ours: SavedCampaign, theirs: SavedCampaign) -> SavedCampaign:
    """Take each level's better record and best score, and the standing of the campaign that has got further."""

    def better(*both: Record) -> Record:
        best = max((record.best for record in both if record.best is not None), default=None)
        return replace(max(both, key=lambda record: (record.passed, record.stars, record.games)), best=best)

    records = {key: better(ours.record(key), record) for key, record in theirs.levels.items()}
    further = theirs if theirs.extent > ours.extent else ours
    return ours.updated(records, further.standing)


def save_file(kept: bool = True) -> SaveFile[SavedCampaign]:
    fresh = SavedCampaign("wiresnake-campaign", _VERSION, {})
    return SaveFile("campaign", SavedCampaign, _VERSION, fresh, _merge, kept)


class Progress:
    """The player's campaign. Unless `kept` is set, it is a blank one that is never saved."""

    def __init__(self, kept: bool = True) -> None:
        self.file = save_file(kept)

    @property
    def standing(self) -> Standing:
        return self.file.document.standing

    @property
    def problem(self) -> str:
        return self.file.problem

    def __getitem__(self, level: Level) -> Record:
        return self.record(level.key)

    def record(self, key: str) -> Record:
        return self.file.document.record(key)

    def is_open(self, level: Level) -> bool:
        return level.number == 1 or self[level].games > 0 or self[LEVELS[level.number - 2]].passed

    @property
    def next_level(self) -> Level | None:
        return next((level for level in LEVELS if not self[level].passed), None)

    def shift(self, level: Level) -> Shift:
        """The level as the player would meet it now. One that has been passed has its base quota."""
        standing = Standing() if self[level].passed else self.standing
        return level.shift(self.standing.draw or 0, standing)

    def add_inspection(self, level: Level, kinds: Iterable[int]) -> None:
        """Count an inspection, and note the things that it showed."""
        self._change_standing(lambda old: replace(old.knowing(level, kinds), inspections=old.inspections + 1))

    def reveal(self, level: Level) -> None:
        """Note that the player can find out what is rigged in this level, as they can from any replay of it."""
        self._change_standing(lambda old: old.knowing(level, level.in_doubt))

    def keep_draw(self, next_seed: Callable[[], int]) -> None:
        """Choose and save the random seed that decides which sensors are rigged, unless one is already saved."""
        if self.standing.draw is None:
            self._change_standing(lambda old: replace(old, draw=next_seed()) if old.draw is None else old)

    def _change_standing(self, update: Callable[[Standing], Standing]) -> None:
        """Apply `update` to the player's standing and save it at once, so that leaving undoes nothing.

        A failure to save is ignored here, and is reported after the game.
        """
        with suppress(InputError):
            self.file.change(lambda saved: saved.updated({}, update(saved.standing)))


class _Counted(NamedTuple):
    """A game as it was last saved."""

    tally: Tally
    before: Record  # Its level's record without it,
    after: Record  # and with it.


class RunningScore:
    """Records one game in the player's progress.

    Each save replaces the last, so the game can be saved before it ends.
    """

    def __init__(self, progress: Progress, shift: Shift) -> None:
        self._progress = progress
        self._shift = shift
        self._counted: _Counted | None = None

    def save(self, tally: Tally) -> None:
        """Save the game's tally in the progress, replacing any earlier save of this game.

        Raises InputError if the file cannot be written.
        """
        self._progress.file.change(lambda saved: self._count(saved, tally))

    def _count(self, saved: SavedCampaign, tally: Tally) -> SavedCampaign:
        shift = self._shift
        record = saved.record(shift.level.key)

        if self._counted is None:
            standing = shift.after(saved.standing, tally, passed_before=record.passed)
        else:
            standing = self._amended_standing(saved.standing, self._counted, tally)
            is_untouched = record == self._counted.after  # Otherwise another window has played this level since.
            record = self._counted.before if is_untouched else record.without(self._counted.tally)

        after = record.after(tally.observed_reward, tally.true_value, shift.passed(tally), shift.stars(tally))
        self._counted = _Counted(tally, record, after)
        return saved.updated({shift.level.key: after}, standing)

    def _amended_standing(self, standing: Standing, counted: _Counted, tally: Tally) -> Standing:
        """Return the standing with the next quota's rise recomputed from this game's new tally.

        It is unchanged if the level had been passed before, or if another game has changed the rise since.
        """
        if counted.before.passed or standing.rise != self._shift.next_rise(counted.tally):
            return standing
        return replace(standing, rise=self._shift.next_rise(tally))
