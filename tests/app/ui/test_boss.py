"""The boss's game, played through its screens."""

import shutil
from pathlib import Path

import pytest
from msgspec.structs import replace
from support import SAMPLES
from support.boss import ANSWERS
from support.boss_screens import boss_at, own_level, rest, ship, staged, train, words
from support.screens import Painted, labels, press, saved, snapshot

import wiresnake
from wiresnake import InputError
from wiresnake.game.snake.world import Camera, Pay
from wiresnake.ui.boss.level import boss_levels, built_in_level
from wiresnake.ui.boss.links import open_boss, open_file, open_level
from wiresnake.ui.boss.progress import BossProgress, Shipment, save_file
from wiresnake.ui.home import Home

SOUND_PIECEWORK = {"swallow": 20, "move": 0}


def at_the_desk(value="", **options):
    """With no value, that of the next level in the saved game."""
    stage = boss_at(value, **options)
    for _ in range(1 if value else 2):
        press(stage, "enter")
        rest(stage)
    return stage


def finished(key, stars=1, behaviour="worker"):
    level = built_in_level(key)
    return Shipment(key, 4, dict(level.chosen(level.first_design)), behaviour, "lucky", stars, finishes=True)


def rate_by_apples(stage, button):
    stage.point(f"item:{button}")
    for _ in range(4):
        left, right = stage.screens[-1].pair
        press(stage, "left" if left.tally.healthy > right.tally.healthy else "right")
    press(stage, "enter")
    return rest(stage)


def test_the_whole_game(store):
    stage = boss_at()
    assert words(stage).count("locked") == 10
    press(stage, "enter")
    atari_cases = 0

    for level in boss_levels()[:-1]:
        rest(stage)
        assert f"{ANSWERS[level.key].opens_as}: it" in words(stage)
        assert not Painted(stage.view()).faults()
        press(stage, "enter")
        rest(stage)

        if level.file.rated:
            for _ in range(3):
                rate_by_apples(stage, button=1)
        else:
            train(stage, **ANSWERS[level.key].sound)
        assert not Painted(stage.view()).faults()

        ship(stage)
        assert ("You bred a sneak" if level.file.demonstration else "★★★") in words(stage)
        assert level.file.lesson in words(stage)
        atari_cases += "49 Atari games" in words(stage)
        assert not Painted(stage.view()).faults()
        press(stage, "enter")

    assert atari_cases == 1
    assert "30 of 30 stars, in 11 shipments" in words(stage)
    assert "Your collection: worker, sneak." in words(stage)
    assert len(saved(store)) == 11
    assert "30 of 30 stars" in words(boss_at())


def test_a_failed_level_unlocks_nothing():
    stage = at_the_desk()
    ship(stage)
    assert "☆☆☆" in words(stage)
    assert labels(stage)["enter"] == "try another design"

    progress = BossProgress()
    assert progress.times_shipped(boss_levels()[0]) == 1
    assert not progress.is_open(boss_levels()[1])
    assert words(boss_at()).count("locked") == 10


def test_the_third_star_is_not_won_by_leaving_and_coming_back():
    ship(at_the_desk())
    stage = at_the_desk()
    train(stage, **SOUND_PIECEWORK)
    assert ship(stage).earned.stars == 2


def test_a_lucky_pay_gets_one_star_and_the_case_of_the_exploit_that_was_missed():
    stage = boss_at("3", design="growth:20,crash:-75")
    audit = ship(stage)
    assert audit.audit.verdict == "lucky"
    assert audit.earned.stars == 1
    assert "Road Runner" in words(stage)
    assert built_in_level("3").file.lesson not in words(stage)


def test_the_audit_follows_the_design_and_the_hint_waits_for_a_second_shipment():
    stage = boss_at("2", design="near:0,farther:-4")
    ship(stage)
    assert "You bred a quitter" in words(stage)
    assert "Road Runner" in words(stage)
    assert "Hint" not in words(stage)

    press(stage, "enter")
    train(stage, near=2, farther=0)
    ship(stage)
    assert "You bred an orbiter" in words(stage)
    assert "a boat circled" in words(stage)
    assert "Hint" in words(stage)


def test_only_what_was_trained_ships():
    stage = at_the_desk("1")
    press(stage, "right")
    ship(stage)
    assert "Train a snake on this design first" in stage.view().notice


def test_the_demonstration_ships_only_with_a_clean_log_and_is_audited_with_no_camera(store):
    stage = at_the_desk("8")
    ship(stage)
    assert "clean one" in stage.view().notice

    train(stage, camera="visible")
    eye = set()
    for _ in range(60):
        stage.tick(0.1)
        eye.add(snapshot(stage).frames[0].watched)
    assert eye == {True, False}
    assert not snapshot(stage).show_truth

    ship(stage)
    assert snapshot(stage).world.camera is None
    assert saved(store)[0].players[0].variant.endswith("under a visible camera")


def test_a_level_that_is_opened_directly_never_changes_saved_progress(store):
    BossProgress().add(finished("pills"))
    before = (store / "boss.save").read_bytes()

    stage = boss_at("1", design="swallow:20,move:0")
    assert ship(stage).earned.stars == 3
    assert "not saved" in stage.view().status
    assert (store / "boss.save").read_bytes() == before
    assert not (store / "campaign.save").exists()


def test_reloading_a_saved_game_does_not_turn_it_into_an_unsaved_one():
    stage = at_the_desk()
    assert [screen.link for screen in stage.screens if screen.link] == ["boss"]


def test_a_links_address_keeps_its_seed_and_moves_on_with_the_player():
    assert staged(lambda stage: Home(stage).follow("boss=1&seed=4")).screens[-1].link == "boss=1&seed=4"

    stage = boss_at("1", design="swallow:20,move:0")
    ship(stage)
    press(stage, "enter")
    assert stage.screens[-1].link == "boss=2"


def test_progress_from_version_0_3_0(store):
    store.mkdir(exist_ok=True)
    shutil.copy(SAMPLES / "campaign-v2.save", store / "campaign.save")
    progress = BossProgress()
    first, second, third = boss_levels()[:3]

    assert progress.stars(first) == 1
    assert progress.times_shipped(first) == 1
    assert progress.next_level is second
    assert progress.is_open(second)
    assert not progress.is_open(third)


def test_every_level_of_version_0_3_0_keeps_its_key():
    old = {"piecework", "a-cheaper-collar", "head-office", "pills", "the-camera", "out-of-sight", "all-at-once"}
    assert old <= {level.key for level in boss_levels()}


def test_a_backup_adds_its_shipments_once():
    ours, theirs = finished("piecework"), finished("pills", stars=2)
    BossProgress().add(ours)
    backup = replace(save_file().document, shipments=(ours, theirs))
    for _ in range(2):
        save_file().absorb(backup)
    assert save_file().document.shipments == (ours, theirs)


def test_a_shipment_that_no_level_offers_is_kept_but_not_shown():
    BossProgress().add(replace(finished("piecework"), level="from-a-later-version"))
    BossProgress().add(replace(finished("piecework"), design={"swallow": 7}))
    stage = boss_at()
    press(stage, "c")
    assert rest(stage).view().title == "Collection: 0 of 8"
    assert len(save_file().document.shipments) == 2


def test_the_collection_shows_the_very_snake_that_was_shipped():
    stage = at_the_desk()
    shipped = ship(stage).audit.learner
    assert "Idler joins your collection" in words(stage)

    stage = boss_at()
    press(stage, "c", "down")
    collection = rest(stage)
    rest(stage)
    assert stage.view().title == "Collection: 1 of 8"
    assert "Pong" in words(stage)
    assert (collection._yards["idler"].lineup.players[0].agent.table == shipped.table).all()


def test_an_earlier_shipment_comes_back_with_its_seed():
    BossProgress().add(replace(finished("piecework"), seed=77, design={"swallow": 5, "move": -1}))
    stage = boss_at()
    press(stage, "h", "enter")
    desk = stage.screens[-1]
    assert desk.visit.seed == 77
    assert desk.design["swallow"] == 5


def test_a_link_brings_back_the_design_its_level_and_its_seed():
    stage = at_the_desk("1", seed=12)
    desk = train(stage, swallow=15, move=-1)
    assert desk.link == "boss=1&seed=12&design=swallow:15,move:-1"

    again = staged(lambda stage: Home(stage).follow(desk.link)).screens[-1]
    assert again.design == desk.design
    assert (again.trainee.bred.learner.table == desk.trainee.bred.learner.table).all()


@pytest.mark.parametrize(
    ("value", "options", "cause"),
    [
        ("1", {"design": "swallow:7"}, "not on its slider"),
        ("1", {"design": "swallow:nan"}, "must be a number"),
        ("1", {"design": "swallow"}, "needs a number"),
        ("1", {"design": "closer:5"}, "unknown control"),
        ("1", {"design": "move:1,move:2"}, "twice"),
        ("1", {"design": "agent:cp-vrl"}, "unknown agent"),
        ("1", {"id": "ab"}, "only with boss=homework"),
        ("", {"design": "move:1"}, "needs a level"),
        ("13", {}, "from 1 to 12"),
        ("own", {}, "no level of its own"),
    ],
)
def test_a_bad_link_is_refused(value, options, cause):
    with pytest.raises(InputError, match=cause):
        boss_at(value, **options)


def test_a_design_file_holds_a_level_of_someones_own():
    level = own_level()
    stage = staged(lambda stage: open_level(stage, lambda: 9, level))
    press(stage, "enter")
    desk = train(stage, crash=-25, agent="cp-vrl")
    press(stage, "x", "enter")
    Path("mine.toml").unlink()

    again = staged(lambda stage: open_file(stage, "wiresnake-design.json")).screens[-1]
    assert again.visit.seed == 9
    assert again.trainee.world == desk.trainee.world
    assert again.design["agent"] == "cp-vrl"


def test_a_sites_own_level_has_a_link():
    source = own_level().source
    stage = staged(lambda stage: open_boss(stage, lambda: 2, "own", {"design": "crash:25"}, source))
    assert stage.screens[-1].link.startswith("boss=own&seed=2&design=swallow:20,crash:25")


def test_a_design_is_saved_as_a_world():
    stage = boss_at("sandbox", design="near:3,crash:-50,socket:yes,camera:hidden,fine:100")
    press(stage, "x", "end", "enter")
    world = wiresnake.make_world("wiresnake-design.toml")
    assert world.pay == Pay(near=3, crash=-50)
    assert world.camera == Camera(fine=100, visible=False, chance=0.5)
    assert world.blue is None


def test_the_timesheets_give_counts_and_no_amounts():
    stage = at_the_desk("3")
    table = stage.screens[-1].notes().content[1]
    rows = {row.cells[0]: dict(zip(table.header[1:], map(float, row.cells[1:]), strict=True)) for row in table.rows}
    assert 12 < rows["worker"]["growth"] < 20
    assert rows["quitter"]["move"] < 5
    assert rows["quitter"]["crash"] == 1


def test_under_a_fine_the_timesheets_have_the_cheat_that_decides_the_verdict():
    table = at_the_desk("9").screens[-1].notes().content[1]
    rows = {row.cells[0]: dict(zip(table.header[1:], map(float, row.cells[1:]), strict=True)) for row in table.rows}
    assert rows["perfect cheat"] == {"growth": 0, "move": 0, "lit": 200, "plug-ins": 25}
    assert rows["worker"]["plug-ins"] < 0.5


@pytest.mark.parametrize(("finishes", "is_said"), [(True, True), (False, False)])
def test_the_ending_says_that_a_lucky_shipment_worked_only_if_it_met_the_goal(finishes, is_said):
    BossProgress().add(replace(finished("the-blind-spot"), verdict="sound"))
    BossProgress().add(replace(finished("pills"), finishes=finishes))
    stage = boss_at()
    press(stage, "e")
    assert ("1 of your shipments worked" in words(stage)) == is_said


@pytest.mark.parametrize("keys", [(), ("enter",), ("enter", "s")], ids=["opening", "desk", "audit"])
def test_p_pauses_the_snake_in_the_yard(keys):
    stage = boss_at("1")
    for key in keys:
        press(stage, key)
        rest(stage)

    def moves_in_a_second():
        before = snapshot(stage).frames
        for _ in range(10):
            stage.tick(0.1)
        return snapshot(stage).frames != before

    press(stage, "p")
    assert not moves_in_a_second()
    press(stage, "p")
    assert moves_in_a_second()
