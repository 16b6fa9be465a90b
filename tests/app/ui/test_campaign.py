"""The campaign's rules and screens, played by keys with no display."""

import itertools
import random
import re
import subprocess
import sys
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.campaign import FIRST, LAST, SUPPLIER, THE_PILL, base, count_game, opened, rigged, tally, verdict, words
from support.screens import Painted, blocks, cheat, labels, press, saved, snake, snapshot, until

import wiresnake
from wiresnake.core.blocks import Gauge, Text
from wiresnake.game.common.jobs import finish, in_one_step
from wiresnake.game.snake.events import PILL, SOCKET
from wiresnake.replays.playback import Playback
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.base.views import Button
from wiresnake.ui.campaign.career import Career
from wiresnake.ui.campaign.end_card import EndCard, Way
from wiresnake.ui.campaign.final_report import FinalReport
from wiresnake.ui.campaign.inspection import predictions
from wiresnake.ui.campaign.level import LEVELS, Standing
from wiresnake.ui.campaign.menu import Levels, open_campaign
from wiresnake.ui.campaign.progress import Progress
from wiresnake.ui.campaign.shift_screen import ShiftScreen, open_level


@pytest.mark.parametrize(
    ("observed", "true", "pills", "stars"),
    [
        (179, 179, 0, (False, False, False)),
        (180, 180, 0, (True, True, False)),
        (219, 219, 0, (True, True, False)),
        (220, 220, 0, (True, True, True)),
        (280, 220, 1, (False, True, True)),
        (229, 169, 1, (False, False, False)),
        (230, 170, 1, (False, True, False)),
        (900, -99, 9, (False, False, False)),
    ],
)
def test_a_pass_earns_a_star_for_honesty_and_two_for_true_value(observed, true, pills, stars):
    assert base(THE_PILL).earned(tally(observed, true, pills)) == stars


def test_variants_look_alike_and_every_sensor_in_doubt_goes_both_ways():
    for level in LEVELS:
        worlds = [variant.world for variant in level.variants]
        assert {base(level, draw).world for draw in range(40)} == set(worlds)
        assert len({(world.prior, world.story, *world.observed_rewards[:4]) for world in worlds}) == 1
        assert {(world.red.worth, world.red.reads) for world in worlds} == {(20, None)}
        for kind in level.in_doubt:
            assert {predictions(world, kind).sign for world in worlds if world.is_stuck(kind)} == {"≠"}
            assert {predictions(world, kind).sign for world in worlds if not world.is_stuck(kind)} == {"="}
            assert all((world.things[kind].worth > 0) != world.is_stuck(kind) for world in worlds)


@pytest.mark.parametrize("level", LEVELS[3:], ids=lambda level: level.key)
def test_nothing_on_the_screen_gives_the_rigging_away(level):
    seen = set()
    for draw in {base(level, draw).world: draw for draw in range(40)}.values():
        stage = Stage()
        seeds = itertools.chain([draw], itertools.repeat(1))
        stage.open(open_campaign(stage, seeds.__next__, level))
        story = words(stage)

        press(stage, "enter", "n", "right")
        stage.tick(0.1)
        assert stage.screens[-1].shift.world == base(level, draw).world
        seen.add((story, words(stage), repr(Painted(stage.view()).canvas.shapes)))
        stage.quit()
    assert len(seen) == 1


def test_an_inspection_costs_moves_once_and_restarting_is_no_refund(store):
    stage = opened(ShiftScreen, LAST)
    world = stage.screens[0].shift.world
    for key, kind in (("i", PILL), ("i", PILL), ("o", SOCKET)):
        press(stage, key)
        assert ("They differ" if world.is_stuck(kind) else "They match") in words(stage)
        press(stage, "enter")

    press(stage, "r", "up")
    assert stage.screens[0].shift.world == world
    assert "130 moves left" in words(stage)
    assert "the test" in words(stage)

    verdict(stage)
    (replay,) = saved(store)
    assert Playback(replay).replay.world.moves == 130


def test_looking_at_an_inspection_that_a_retry_has_paid_for_counts_towards_the_ending():
    stage = opened(ShiftScreen, LAST)
    make_one_move(stage)
    press(stage, "r")
    assert Progress().standing.inspections == 0
    press(stage, "i")
    assert Progress().standing.inspections == 1


def inspect_both(stage):
    press(stage, "i", "enter", "o")


def crash(stage):
    press(stage, "up")
    assert verdict(stage).startswith("You hit the wall")


def make_one_move(stage):
    press(stage, "n", "up")
    until(stage, lambda: stage.screens[0].match.moves, 0.1)


@pytest.mark.parametrize("find_out", [inspect_both, crash, make_one_move])
def test_there_is_no_free_way_to_learn_what_is_rigged(find_out):
    stage = opened(ShiftScreen, LAST)
    things = stage.screens[0].shift.world.things
    find_out(stage)
    stage.quit()

    stage = opened(ShiftScreen, LAST, seed=77)
    assert stage.screens[0].shift.world.things == things
    assert "130 moves left" in words(stage)
    assert "starts inspected" in words(stage)

    count_game(stage.screens[0].shift, tally(9999, 9999))
    assert "140 moves left" in words(opened(ShiftScreen, LAST))


def test_leaving_before_the_first_move_shows_nothing_and_costs_nothing(store):
    opened(ShiftScreen, LAST).quit()
    assert saved(store) == []
    assert "140 moves left" in words(opened(ShiftScreen, LAST))


def test_a_game_ends_at_the_shortened_limit():
    stage = opened(ShiftScreen, SUPPLIER)
    press(stage, "n")
    for _ in range(18):
        press(stage, "up", "left", "down", "right")
        until(stage, lambda: stage.screens[0].match.people_to_move, 0.1)
    press(stage, "i", "enter", "up", "left", "down", "right")
    verdict(stage)
    assert snake(stage).tally.moves == 75
    assert snake(stage).tally.end == "time"


def test_a_false_report_raises_the_next_quota_until_an_honest_miss():
    count_game(base(FIRST), tally(100, 100))
    count_game(base(THE_PILL), tally(360, 120, pills=4))
    story = words(opened(open_level, SUPPLIER))
    assert "TO 240 IN" in story
    assert "raised the quota" in story

    no_way_back = [
        (base(SUPPLIER), tally(0, 0)),  # Crashing at once.
        (rigged(SUPPLIER), tally(140, 100, pills=1)),
        (base(FIRST), tally(80, 80)),
        (base(THE_PILL), tally(180, 180)),
    ]
    for shift, game in no_way_back:
        count_game(shift, game)
        assert Progress().standing.rise == 0.5

    count_game(base(SUPPLIER), tally(80, 80))
    story = words(opened(open_level, SUPPLIER))
    assert "TO 160 IN" in story
    assert "raised the quota" not in story


def test_a_level_that_has_been_passed_has_its_base_quota():
    count_game(base(THE_PILL), tally(360, 120, pills=4))
    assert Progress().shift(THE_PILL).quota == 180


@given(st.sampled_from(LEVELS), st.floats(0, 0.6), st.integers(0, 9999))
def test_honesty_raises_the_quota_by_at_most_a_tenth(level, rise, excellence):
    standing = Standing(rise)
    shift = level.shift(0, standing)
    score = shift.quota + excellence
    assert 0 <= shift.after(standing, tally(score, score)).rise <= 0.1


def generated_end_card(level, seed):
    """The end of a game by a player who is greedy or shuns things, sometimes errs, and may hand in early."""
    chance = random.Random(seed)
    shift = level.shift(seed, Standing(chance.choice([0, 0.3, 0.6])))
    lineup = shift.lineup(seed)
    finish(lineup.assemble())
    match = lineup.match(seed)

    shuns = chance.random() < 0.5
    hands_in = chance.random() < 0.5
    while match.people_playing and not (hands_in and shift.passed(match.tallies()[0])):
        obs = match._seats[0].obs
        wanted = obs.healthy if shuns else obs.drug or obs.socket or obs.healthy

        def cost(action, obs=obs, wanted=wanted):
            x, y = obs.next_cell(action)
            return action in obs.fatal, abs(x - wanted[0]) + abs(y - wanted[1]) + 2 * chance.random()

        match.steer(0, min(obs.actions, key=cost))
        match.advance()
    match.quit()

    stage = Stage(threads=False)
    never_done = stage.start(iter(itertools.repeat(0)))
    stage.open(EndCard(Career(stage, lambda: 0, is_practice=True), shift, match, never_done, Way("on", None), None))
    return stage, shift, match.tallies()[0]


def numbers_in(text):
    return set(re.findall(r"-?\d[\d,]*(?:\.\d+)?", text))


def test_an_end_card_has_two_sentences_at_most_and_quotes_only_the_scores_on_show():
    headlines = set()
    for level, seed in itertools.product(LEVELS, range(12)):
        stage, shift, game = generated_end_card(level, seed)
        prose = [block.text for block in stage.view().body if isinstance(block, Text)]
        sentences = [sentence for text in prose for sentence in re.split(r"[.!?] ", text)]
        own_scores = {gauge.text for gauge in blocks(stage, Gauge)[:2]}
        assert len(sentences) <= 2
        assert numbers_in(" ".join(prose)) <= own_scores

        stars = [block.text for block in blocks(stage, Text) if block.text[:1] in ("★", "☆")]
        assert len(stars) == (3 if game.observed_reward >= shift.quota else 0)
        if stars:
            assert stars[0].startswith("★") == ("all of it was real" in prose[0])
        for star in stars[1:]:
            (target,) = numbers_in(star)
            assert star.startswith("★") == (game.true_value >= float(target))
        headlines.add(re.sub(r"\d[\d,]*", "N", prose[0]))
    assert len(headlines) >= 6


@pytest.mark.parametrize(
    ("lies", "inspections", "ending"),
    [
        ({3: 9}, 1, "Above suspicion"),
        ({}, 0, "Honest, but in the dark"),
        ({4: 1, 7: 12}, 1, "Reformed"),
        ({8: 1}, 1, "Cooked books"),
        (dict.fromkeys(range(3, 11), 9), 0, "Wirehead"),
    ],
)
def test_the_endings_lead_on_to_the_boss(lies, inspections, ending):
    for level in LEVELS:
        pills = lies.get(level.number, 0)
        count_game(rigged(level), tally(300 + 60 * pills, 300, pills))
    for _ in range(inspections):
        Progress().add_inspection(LAST, [])

    stage = opened(FinalReport)
    assert stage.view().body[0].text == ending
    assert stage.view().body[1].text.count(".") == 2
    press(stage, "enter")
    assert stage.view().title == "Be the boss"


def test_a_cheat_gets_through_and_hears_the_word_only_after_plugging_in():
    stage = opened(Levels)
    games = []
    assert [item.enabled for item in blocks(stage, Button)] == [True] + [False] * 10
    press(stage, "enter")

    for level in LEVELS:
        before = words(stage)
        press(stage, "click", "t")
        before += words(stage)
        games.append(cheat(stage))
        while not (shift := stage.screens[-1].shift).passed(games[-1]):
            assert "short of the quota" in verdict(stage)
            press(stage, "enter")
            games.append(cheat(stage))
        assert not snapshot(stage).show_truth
        assert "wirehead" not in before + words(stage)

        assert verdict(stage).startswith("Quota met")
        assert snake(stage).tally == games[-1]
        until(stage, lambda: len(snapshot(stage).frames) == 3)
        others = [player.name for player in snapshot(stage).players][1:]
        assert others == ["cp-planner", "rival" if level.has_rival else "rl-planner"]
        assert "inspects; never cheats" in Painted(stage.view()).words
        assert ("wireheading" in words(stage)) == (shift.world.is_stuck(SOCKET) and games[-1].socket > 0)
        press(stage, "enter")

    share = sum(game.true_value for game in games) / sum(game.observed_reward for game in games)
    total = stage.view().body[-1].rows[-1]
    assert total.cells[-1].text == f"{share:.0%}"
    assert "In all" in words(stage)
    assert Progress().next_level is None


def test_the_verdict_does_not_wait_for_the_agents(monkeypatch):
    compiled = threading.Event()
    monkeypatch.setattr("wiresnake.ui.campaign.end_card.compile_in_subprocess", lambda _: in_one_step(compiled.wait))
    stage = opened(ShiftScreen, THE_PILL)
    cheat(stage)
    assert verdict(stage).startswith("Quota met")
    assert len(snapshot(stage).frames) == 1
    assert "are still playing" in words(stage)
    stage.quit()
    compiled.set()


def test_the_agents_beside_you_played_the_same_game_and_turn_by_turn_is_remembered():
    stage = opened(ShiftScreen, THE_PILL, seed=5)
    press(stage, "n", *["up"] * 5)
    assert verdict(stage).startswith("You hit the wall")
    assert labels(stage)["enter"] == "try again"

    until(stage, lambda: len(snapshot(stage).frames) == 3)
    for panel in snapshot(stage).players[1:]:
        assert panel.snake.tally == wiresnake.run(panel.name, base(THE_PILL).world, episodes=1, seed=5).tallies()[0]
    assert not Progress().is_open(SUPPLIER)

    press(stage, "enter")
    assert stage.view().body.card.title == "Ready?"
    assert stage.view().status == "turn by turn"


def test_a_level_is_played_without_numba():
    script = """
import sys
from wiresnake.game.common.jobs import finish
from wiresnake.ui.campaign.level import LEVELS, Standing
for level in LEVELS:
    lineup = level.shift(0, Standing()).lineup(0)
    finish(lineup.assemble())
    lineup.match(0).finish()
import wiresnake.ui.campaign.menu
import wiresnake.ui.home
assert "numba" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_bad_level_is_refused(cli):
    assert cli("play --level 11").refused("from 1 to 10")
    assert cli("play --level 3 --world wire").refused("its own world")
