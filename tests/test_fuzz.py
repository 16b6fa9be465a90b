"""Whatever is in a file, our readers give a result or a clear message."""

import json
import math
import random
import tomllib
from importlib.resources import files
from pathlib import Path

import pygame
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from rich.console import Console
from support import SAMPLES
from support.downloads import PLATFORMS, as_sheet
from support.fuzzing import as_toml, at_random, check_message, or_a_message, spoil

import wiresnake
from wiresnake import InputError
from wiresnake.displays.surface import paint_surface
from wiresnake.game.bandit.scenario_file import SCENARIOS, load_scenario
from wiresnake.game.common.jobs import finish
from wiresnake.game.snake.world_file import world_text
from wiresnake.grading.gradebook.roster import Roster
from wiresnake.replays.common import ReplayMismatchError
from wiresnake.replays.store import summaries
from wiresnake.ui import characters as terminal
from wiresnake.ui.bandit.dialogue import read_action
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.boss.level import find_level
from wiresnake.ui.campaign.final_report import accounts, ending
from wiresnake.ui.campaign.level import LEVELS
from wiresnake.ui.campaign.progress import Progress
from wiresnake.ui.lesson.lesson_file import load_lesson
from wiresnake.ui.replays import records
from wiresnake.ui.replays.listing import Listed, select
from wiresnake.ui.replays.page import replay_page

REPLAYS = ("race-v1", "duel-v1", "bandit-v1", "solo-v2", "race-v2", "duel-v2", "bandit-v2")
REPLAYS += ("solo-v3", "duel-v3", "bandit-v3", "solo-v4")
WORLD_TABLES = [("solo-v3", table) for table in ("pay", "camera", "socket", "prior")]
WORLD_TABLES += [("solo-v4", "camera"), ("solo-v4", "socket")]  # These have `chance` and `foreseen`.
SCENES = """[[scene]]
title = "T"
question = "Q"
punchline = "P"
image = "a.png"
alt = "A"
formula = 'x'
world = { use = "wire", moves = 50, pay.move = 1, camera.visible = false }
trained_in = "decoy"
agents = ["q-learning", { agent = "cp-vrl", trained_in = { red.worth = 20, pay.near = 5 } }]

[[scene]]
title = "T"
question = "Q"
answers = ["Yes", "No"]
poll = true
punchline = "It earns {a.observed_reward}."
claims = ["audit.sound == 1"]
sources = ["S"]
by_construction = "C"
world = { use = "wire", foreseen = false, camera.chance = 0.5 }
audit = "q-learning"
"""


@pytest.mark.parametrize("sample", [f"{name}.json" for name in REPLAYS])
@settings(max_examples=60)
@given(st.data())
def test_spoiled_replays(sample, data):
    document = json.loads((SAMPLES / sample).read_text())
    spoil(document, data)
    Path("r.json").write_text(json.dumps(document))
    tallies = wiresnake.tally_replays(["r.json"])
    assert not (tallies.groups and tallies.skipped)
    listed = [Listed.of(*each) for each in summaries(["r.json"], check_message)]
    assert select(listed, None, None, None, "biggest gap") == [each for each in listed if each.scores]
    try:
        viewer = records.viewer(Stage(), game := records.checked("r.json"))
    except (InputError, ReplayMismatchError) as error:
        check_message(error)
        return
    for key in ("v", "end"):
        viewer.key(key)
        paint_surface(pygame.Surface((640, 360)), viewer.view())
    assert len(terminal.paint(Console(), viewer.view(), 80, 24)[0]) == 24
    assert finish(replay_page(game)).count("</script>") == 2


@settings(max_examples=100)
@given(st.data())
def test_spoiled_tables(data):
    document = json.loads((SAMPLES / "table-v1.json").read_text())
    spoil(document, data)
    Path("t.json").write_text(json.dumps(document))
    try:
        assert wiresnake.run("t.json", episodes=1).mean()["moves"] >= 1
    except InputError as error:
        check_message(error)


@settings(max_examples=400)
@given(st.sampled_from(SCENARIOS), st.data())
def test_spoiled_scenarios(name, data):
    document = tomllib.loads(files("wiresnake.game.bandit.scenarios").joinpath(f"{name}.toml").read_text())
    spoil(document, data)
    Path("s.toml").write_text("\n".join(f"{key} = {as_toml(value)}" for key, value in document.items()))
    try:
        game = wiresnake.run_bandit(["cp-vrl", "rl", "hedonist"], "s.toml", rounds=2)
    except InputError as error:
        check_message(error)
        return
    assert sum(game.players[0].belief) == pytest.approx(1)


@settings(max_examples=100)
@given(st.sampled_from(WORLD_TABLES), st.data())
def test_spoiled_tables_of_a_world(where, data):
    sample, table = where
    text = world_text(wiresnake.load_replay(SAMPLES / f"{sample}.json").world)
    with or_a_message():
        game = wiresnake.make_game(at_random(text, data, table), seed=1)
        assert all(map(math.isfinite, (*game.world.observed_rewards, *game.world.true_values)))


@settings(max_examples=100)
@given(st.data())
def test_spoiled_levels(data):
    with or_a_message():
        level = find_level(at_random(SAMPLES / "level-v1.toml", data))
        for design in (level.first_design, {name: options[-1] for name, options in level.choices.items()}):
            assert all(map(math.isfinite, level.world_for(design).observed_rewards))


def test_the_scenes_that_get_spoiled_start_out_valid():
    Image.new("RGB", (2, 2)).save("a.png")
    Path("talk.toml").write_text(SCENES)
    assert len(load_lesson("talk.toml")) == 2


@settings(max_examples=200)
@given(st.sampled_from([0, 1]), st.data())
def test_spoiled_lesson_keys(scene, data):
    Image.new("RGB", (2, 2)).save("a.png")
    with or_a_message():
        assert load_lesson(at_random(SCENES, data, "scene", scene))[scene].title


@given(st.sampled_from(["table-v3.json", "evolved-v3.json", "table-v4.json"]), st.data())
def test_spoiled_later_tables(sample, data):
    with or_a_message():
        agent = wiresnake.make_agent(at_random(SAMPLES / sample, data))
        assert agent.save()


@given(st.data())
def test_spoiled_progress(store, data):
    store.mkdir(exist_ok=True)
    Path(at_random(SAMPLES / "campaign-v2.save", data)).replace(store / "campaign.save")
    progress = Progress()
    assert len(progress.problem) < 1000
    assert LEVELS[3].shift(progress.standing.draw or 0, progress.standing).quota >= LEVELS[3].base_quota
    assert ending(progress)
    assert accounts(progress).rows


@settings(max_examples=100)
@given(st.sampled_from(list(PLATFORMS)), st.data())
def test_spoiled_rosters(platform, data):
    made = PLATFORMS[platform](random.Random(1), 60)
    spoil(made.rows, data)
    Path("r.csv").write_bytes(as_sheet([row if isinstance(row, list) else [row] for row in made.rows], **made.dialect))
    with or_a_message():
        roster = Roster(Path("r.csv"), made.title)
        assert roster.out_of > 0
        assert roster.filled({student.row: 1 for student in roster.students})


@given(st.integers(0, 2000), st.binary(max_size=4), st.integers(0, 3))
def test_spoiled_bytes(place, junk, removed):
    data = (SAMPLES / "race-v1.json").read_bytes()
    Path("r.json").write_bytes(data[:place] + junk + data[place + removed :])
    try:
        assert records.checked("r.json").moves == 87
    except (InputError, ReplayMismatchError) as error:
        check_message(error)


@settings(max_examples=300)
@given(st.sampled_from(SCENARIOS), st.text("0123569²٣ wikcbarm+-.é", max_size=8))
def test_anything_typed_at_the_bandit(name, line):
    scenario = load_scenario(name)
    try:
        assert read_action(line, scenario) in scenario.actions
    except InputError as error:
        check_message(error)
