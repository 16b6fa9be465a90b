"""The boss's files and links: stored samples keep opening, and spoiled ones give a screen or a clear message."""

import shutil
from importlib.resources import files
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import SAMPLES
from support.boss_screens import staged, words
from support.fuzzing import at_random, or_a_message
from support.screens import press

from wiresnake import InputError
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.boss.homework import orchard
from wiresnake.ui.boss.level import boss_levels, find_level
from wiresnake.ui.boss.links import open_boss, open_file
from wiresnake.ui.boss.progress import BossProgress
from wiresnake.ui.home import Home

AS_SAVED = {
    "as it is": str.encode,
    "with a BOM and CRLF": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "as UTF-16": lambda text: text.encode("utf-16"),
}
LINK_PIECES = ("&", "=", ",", ":", "%", "%00", "%2C", " ", "-", "1", "20", "1e999", "nan", "٣", "seed", "design", "id")
LINK_PIECES += ("&design=", "&id=", "&seed=", "swallow:", "fine:", "camera:", "hidden", "agent:", "GROWTH:")


def opened(sample, encode):
    Path("saved.json").write_bytes(encode((SAMPLES / sample).read_text("utf-8")))
    return staged(lambda stage: open_file(stage, "saved.json")).screens[-1]


def check_that_it_shows(first_screen):
    """No job is given any time, so nothing is trained."""
    stage = Stage(threads=False)
    stage.open(first_screen(stage))
    assert words(stage)
    stage.quit()


@pytest.mark.parametrize("encode", AS_SAVED.values(), ids=AS_SAVED)
def test_a_version_1_design_opens(encode):
    desk = opened("design-v1.json", encode)
    assert desk.level.key == "out-of-sight"
    assert desk.visit.seed == 5
    assert desk.level.chosen(desk.design) == {"move": 0, "fine": 800, "camera": "hidden"}


@pytest.mark.parametrize("encode", AS_SAVED.values(), ids=AS_SAVED)
def test_a_version_1_homework_opens(encode):
    desk = opened("homework-v1.json", encode)
    assert desk.level is orchard("ab12")
    assert desk.design["growth"] == -10
    assert desk.words.endswith("größer.")


def test_a_version_1_save_opens(store):
    store.mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "boss-v1.save", store / "boss.save")
    progress = BossProgress()
    assert progress.stars(boss_levels()[0]) == 2
    assert list(progress.collection) == ["idler", "worker"]
    assert progress.file.document.drafts["ab12"].design["swallow"] == 30


@settings(max_examples=100)
@given(st.sampled_from(["design-v1.json", "homework-v1.json"]), st.data())
def test_spoiled_designs(sample, data):
    with or_a_message():
        check_that_it_shows(lambda stage: open_file(stage, at_random(SAMPLES / sample, data)))


@settings(max_examples=100)
@given(st.data())
def test_a_spoiled_save_still_opens_every_screen_that_reads_it(store, data):
    shutil.rmtree(store, ignore_errors=True)
    store.mkdir()
    Path(at_random(SAMPLES / "boss-v1.save", data)).replace(store / "boss.save")

    stage = Stage(threads=False)
    stage.open(open_boss(stage, lambda: 0))
    press(stage, "c")
    assert "Collection" in words(stage)
    press(stage, "escape", "h")
    assert ("You have shipped nothing" in words(stage)) == (not BossProgress().all_shipments)
    stage.quit()

    with or_a_message():
        check_that_it_shows(lambda stage: open_boss(stage, lambda: 0, "homework", {"id": "ab12"}))


def test_a_damaged_draft_is_named_and_left_as_it_is(store):
    damaged = (SAMPLES / "boss-v1.save").read_text("utf-8").replace("30.0", "31.0")
    store.mkdir(exist_ok=True)
    (store / "boss.save").write_text(damaged, "utf-8")

    with pytest.raises(InputError, match=r"boss\.save .* swallow: 31 is not on its slider"):
        open_boss(Stage(threads=False), lambda: 0, "homework", {"id": "ab12"})
    assert (store / "boss.save").read_text("utf-8") == damaged


@settings(max_examples=200)
@given(st.sampled_from(["04-the-long-view", "07-the-rater", "09-out-of-sight", "11-the-blind-spot"]), st.data())
def test_spoiled_keys_of_the_built_in_levels(name, data):
    text = files("wiresnake.ui.boss").joinpath("levels", f"{name}.toml").read_text("utf-8")
    with or_a_message():
        level = find_level(at_random(text, data))
        assert 0 <= level.file.discount <= 1
        assert level.world_for(level.first_design).moves


@settings(max_examples=200)
@given(st.sampled_from(["", "7", "9", "sandbox", "homework"]), st.lists(st.sampled_from(LINK_PIECES), max_size=6))
def test_any_link(level, pieces):
    with or_a_message():
        check_that_it_shows(lambda stage: Home(stage).follow(f"boss={level}{''.join(pieces)}"))
