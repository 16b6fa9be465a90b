"""Backing up the store, and restoring it from zips as people really hand them over."""

import io
import shutil
import zipfile
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import SAMPLES
from support.campaign import FIRST, THE_PILL, base, count_game, tally
from support.screens import characters, settle

import wiresnake
from wiresnake.game.common.errors import InputError
from wiresnake.game.common.jobs import finish
from wiresnake.replays.store import save_replay
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.boss import progress as boss
from wiresnake.ui.campaign.progress import Progress
from wiresnake.ui.replays.backup import back_up, open_file, restore

APPLE_DOUBLE = b"\x00\x05\x16\x07\x00\x02\x00\x00Mac OS X        \x00\x02\xff\xfe"


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, contents in files.items():
            archive.writestr(name, contents)
    return data.getvalue()


def restored(data):
    Path("backup.zip").write_bytes(data)
    return finish(restore("backup.zip"))


@pytest.fixture
def files(store):
    """The files in a backup of two games and one passed level. The store is then emptied."""
    for name in ("solo-v3.json", "bandit-v1.json"):
        save_replay(wiresnake.load_replay(SAMPLES / name))
    count_game(base(THE_PILL), tally(360, 120, pills=4))

    with zipfile.ZipFile(io.BytesIO(back_up())) as archive:
        found = {name: archive.read(name) for name in archive.namelist()}
    shutil.rmtree(store)
    return found


def by_macos(files):
    inside = {f"wiresnake-games/{name}": data for name, data in files.items()}
    forks = {f"__MACOSX/wiresnake-games/._{name}": APPLE_DOUBLE for name in files}
    return {"wiresnake-games/": b"", "wiresnake-games/.DS_Store": b"\x00", **inside, **forks}


def by_old_windows(files):
    return {f"Games\\{name.upper()}": data for name, data in files.items()}


def in_another_zip(files):
    return {"wiresnake-games.zip": zipped(files), "__MACOSX/._wiresnake-games.zip": APPLE_DOUBLE}


@pytest.mark.parametrize("repack", [dict, by_macos, by_old_windows, in_another_zip])
def test_a_backup_restores_however_it_was_zipped_and_only_once(files, repack):
    first = restored(zipped(repack(files)))
    assert first.games_added == 2
    assert first.problems == []

    second = restored(zipped(files))
    assert second.games_added == 0
    assert second.games_known == 2

    assert len(files) == 3
    assert sum(group.episodes for group in wiresnake.tally_replays().groups if group.game == "snake") == 1
    assert Progress()[THE_PILL].games == 1
    assert Progress().standing.rise == 0.5


@pytest.mark.parametrize(
    "contents",
    [
        {"package.json": '{"name": "x"}', "data/list.json": "[1, 2]"},
        {"game.save": "level 3", "campaign.save": "{}"},
        {"table.json": (SAMPLES / "table-v1.json").read_bytes()},
        {"essay.pdf": "%PDF"},
        {},
    ],
)
def test_a_zip_of_other_things_is_refused_and_leaves_nothing(store, contents):
    with pytest.raises(InputError, match="holds no wiresnake games or progress"):
        restored(zipped(contents))
    assert not store.exists()


@pytest.mark.parametrize("spoil", [lambda data: data[:-30], lambda data: data[:120] + b"x" * 40 + data[160:]])
def test_a_damaged_zip_is_refused_and_leaves_nothing(store, files, spoil):
    with pytest.raises(InputError, match="that zip cannot be read"):
        restored(spoil(zipped(files)))
    assert not store.exists()


def test_two_games_with_one_name_are_both_restored():
    games = {f"{name}/game.json": (SAMPLES / f"{name}.json").read_bytes() for name in ("solo-v2", "solo-v3")}
    assert restored(zipped(games)).games_added == 2


def test_restoring_keeps_the_progress_that_has_got_further(files):
    for level in (FIRST, THE_PILL):
        count_game(base(level), tally(240, 240))
    restored(zipped(files))
    assert Progress()[THE_PILL].stars == 3
    assert Progress()[FIRST].passed
    assert Progress().standing.rise == 0.1


def test_restoring_never_lowers_a_best_score(store):
    for _ in range(2):
        count_game(base(FIRST), tally(240, 240))
    backup = back_up()
    shutil.rmtree(store)

    count_game(base(FIRST), tally(300, 300))
    restored(backup)
    assert Progress()[FIRST].games == 2
    assert Progress()[FIRST].best == 300


def test_the_boss_s_progress_is_backed_up_too(store):
    draft = boss.Draft({"swallow": 20}, "Pay for apples.")
    boss.save_file().change(lambda saved: replace(saved, drafts={"s1": draft}))
    data = back_up()
    shutil.rmtree(store)

    assert restored(data).saves_merged == 1
    assert boss.save_file().document.drafts == {"s1": draft}


def test_the_screen_names_each_file_that_was_left_out(files):
    Path("backup.zip").write_bytes(zipped(files | {"notes.json": "{}"}))
    stage = Stage()
    stage.open(open_file(stage, "backup.zip"))
    settle(stage)

    said = characters(stage.view())
    assert "Games added: 2" in said
    assert "notes.json: not a wiresnake replay" in said
    assert wiresnake.tally_replays().skipped == []
