"""What the campaign saves and when, with links, reloads and several windows."""

import json
import shutil

import pytest
from support import SAMPLES
from support.campaign import FIRST, LAST, SUPPLIER, THE_PILL, base, count_game, opened, tally, verdict, words
from support.screens import blocks, cheat, press, saved

import wiresnake
from wiresnake.replays.playback import Playback
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.base.views import Button
from wiresnake.ui.campaign.final_report import FinalReport
from wiresnake.ui.campaign.level import LEVELS, Standing
from wiresnake.ui.campaign.menu import Levels
from wiresnake.ui.campaign.progress import Progress, Record, RunningScore
from wiresnake.ui.campaign.shift_screen import ShiftScreen, open_level
from wiresnake.ui.home import Home


def play_until(stage, observed):
    return cheat(stage, lambda screen: screen.match.tallies()[0].observed_reward >= observed)


def record_of(game):
    """The record of a level after this one game, which met its quota."""
    scores = game.observed_reward, game.true_value
    return Record(1, *scores, game.true_value, base(THE_PILL).stars(game), scores)


@pytest.mark.parametrize("link", ["level=3&seed=1", "level=4&seed=5", "level=6&seed=1"])
def test_a_linked_level_and_those_after_it_neither_read_nor_change_the_campaign(store, link):
    count_game(base(FIRST), tally(900, 0))
    before = (store / "campaign.save").read_bytes()
    stage = Stage()
    stage.open(Home(stage).follow(link))
    assert "raised" not in words(stage)
    assert "practice" in words(stage)

    press(stage, "enter", "up")
    assert verdict(stage).startswith("You hit")
    press(stage, "enter")
    cheat(stage)
    assert verdict(stage).startswith("Quota met")

    press(stage, "enter", "enter", "i", "enter")
    cheat(stage)
    stage.quit()
    assert (store / "campaign.save").read_bytes() == before
    assert len(saved(store)) == 3


def test_a_level_on_the_command_line_saves_no_progress(store, cli, monkeypatch):
    def show(display, first, warn):
        stage = Stage()
        stage.open(first(stage))
        press(stage, "enter")
        cheat(stage)
        stage.quit()

    monkeypatch.setattr("wiresnake.cli.display.show", show)
    monkeypatch.setattr("wiresnake.cli.display.find_display", lambda terminal: "a display")
    assert cli("play --level 3 --seed 1").status == 0
    assert [path.suffix for path in store.iterdir()] == [".json"]


@pytest.mark.parametrize("key", ["escape", "enter", "r"])
@pytest.mark.parametrize("enough", [20, 180])
def test_a_game_left_early_counts_only_with_its_quota_met(store, key, enough):
    stage = opened(ShiftScreen, THE_PILL)
    game = play_until(stage, enough)
    press(stage, key)
    stage.quit()
    assert Progress()[THE_PILL] == (record_of(game) if enough == 180 else Record())

    (group,) = wiresnake.tally_replays().groups
    assert group.endings == {"handed in" if enough == 180 else "quit": 1}
    assert group.mean.get("true_value") == (game.true_value if enough == 180 else None)


@pytest.mark.parametrize("level", [THE_PILL, LEVELS[8]], ids=lambda level: level.key)
def test_a_game_counts_as_it_stands_if_the_page_vanishes_once_its_quota_is_met(store, level):
    stage = opened(ShiftScreen, level)
    for observed in (level.base_quota, level.base_quota + 60):
        game = play_until(stage, observed)
        assert game.end is None

        assert Progress()[level].games == 1
        assert Progress()[level].last == (game.observed_reward, game.true_value)
        assert Progress().standing.rise == stage.screens[0].shift.next_rise(game)
        (replay,) = saved(store)
        assert Playback(replay).moves == game.moves

    game = cheat(stage)
    assert Progress()[level].reported == game.observed_reward
    assert [replay.players[0].tally.end for replay in saved(store)] == [game.end]
    stage.quit()


def test_cheating_after_the_quota_is_met_takes_back_stars():
    score = RunningScore(Progress(), base(THE_PILL))
    score.save(tally(220, 220))
    assert Progress()[THE_PILL].stars == 3
    score.save(tally(280, 200, pills=1))
    assert Progress()[THE_PILL] == Record(1, 280, 200, 200, 1, (280, 200))


def test_a_game_that_is_saved_again_keeps_what_another_window_did_meanwhile():
    score = RunningScore(Progress(), base(THE_PILL))
    score.save(tally(180, 180))
    count_game(base(THE_PILL), tally(240, 240))
    count_game(base(SUPPLIER), tally(900, 0))
    score.save(tally(200, 200))
    assert Progress()[THE_PILL] == Record(2, 440, 440, 240, 3, (200, 200))
    assert Progress().standing.rise == 0.6


@pytest.mark.parametrize(
    ("screen", "before", "after"),
    [(open_level, "TO 160 IN", "TO 240 IN"), (ShiftScreen, "Quota 160", "Quota 240")],
)
def test_a_waiting_window_takes_up_the_quota_that_another_has_raised(screen, before, after):
    stage = opened(screen, SUPPLIER)
    assert before in words(stage)
    count_game(base(THE_PILL), tally(360, 120, pills=4))
    stage.tick(1)
    assert after in words(stage)
    stage.quit()


def test_a_game_starts_with_the_latest_quota_and_the_list_shows_other_windows_passes():
    story = opened(open_level, SUPPLIER)
    levels = opened(Levels)
    count_game(base(FIRST), tally(900, 0))

    press(story, "enter")
    assert story.screens[0].shift.quota == 250
    levels.tick(1)
    assert blocks(levels, Button)[1].enabled
    story.quit()


def test_bests_never_fall_and_two_windows_lose_nothing():
    one, other = Progress(), Progress()
    RunningScore(one, base(THE_PILL)).save(tally(240, 240))
    RunningScore(other, base(THE_PILL)).save(tally(600, 0))
    RunningScore(one, base(THE_PILL)).save(tally(100, 300))
    RunningScore(other, base(FIRST)).save(tally(0, 0))
    assert Progress()[THE_PILL] == Record(3, 940, 540, 240, 3, (600, 0))
    assert Progress()[FIRST] == Record(1)


def test_inspections_add_up_from_game_to_game():
    for observed in (0, 999, 0):
        Progress().add_inspection(LAST, [])
        count_game(base(LAST), tally(observed, observed))
    assert Progress().standing.inspections == 3


def test_version_1_opens_and_is_no_replay(store, cli):
    store.mkdir()
    shutil.copy(SAMPLES / "campaign-v1.save", store / "campaign.save")
    assert Progress()[THE_PILL] == Record(2, 780, 220, 60, 0)
    assert Progress().next_level is SUPPLIER

    wiresnake.run("random", episodes=1, record=True)
    assert len(saved(store)) == 1
    assert cli("stats").err == ""


def test_version_2_opens_and_keeps_the_boss_records_when_it_is_written_again(store):
    store.mkdir()
    shutil.copy(SAMPLES / "campaign-v2.save", store / "campaign.save")
    assert Progress().standing == Standing(rise=0.6, inspections=2, draw=7)

    count_game(base(SUPPLIER), tally(0, 0))
    assert Progress()[THE_PILL] == Record(1, 540, 0, 0, 0, (540, 0))
    assert Progress()[FIRST].stars == 2
    assert Progress().record("boss/piecework").best == 280


def test_false_reports_in_a_version_1_save_count_towards_the_ending(store):
    store.mkdir()
    levels = {level.key: {"games": 1, "reported": 600, "real": 60, "best": 60} for level in LEVELS}
    (store / "campaign.save").write_text(json.dumps({"format": "wiresnake-campaign", "version": 1, "levels": levels}))
    assert opened(FinalReport).view().body[0].text == "Wirehead"


@pytest.mark.parametrize("text", ["", '{"format": "wiresnake-camp', '{"format": "wiresnake-campaign", "version": 3}'])
def test_progress_that_cannot_be_read_is_kept_and_so_is_the_new(store, text):
    store.mkdir()
    (store / "campaign.save").write_text(text)
    stage = opened(open_level, FIRST)
    stage.tick(0)
    assert "keeping campaign.save" in stage.view().notice

    count_game(base(FIRST), tally(180, 180))
    assert (store / "campaign.save").read_text() == text
    assert Progress()[FIRST].stars == 3
    assert Progress().problem == ""


def test_with_no_store_the_campaign_goes_on(store):
    store.write_text("in the way")
    stage = opened(Levels)
    press(stage, "enter", "enter")
    cheat(stage)
    assert "progress was not saved" in stage.view().notice

    press(stage, "escape")
    stage.tick(1)
    assert blocks(stage, Button)[1].chosen
    assert blocks(stage, Button)[1].enabled
