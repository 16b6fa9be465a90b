"""The auditor, against move-by-move play and against rewards whose verdicts can be reasoned out."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

import wiresnake
from wiresnake import InputError, make_world
from wiresnake.agents.snake.saved import Settings
from wiresnake.core.auditor import breeding, verdict
from wiresnake.core.auditor.behaviours import behaviour_of
from wiresnake.core.auditor.counts import Counts
from wiresnake.core.auditor.pages import brief_payslip_table, brief_rivals_table, reasons, rivals_table
from wiresnake.core.auditor.payslip import payslip
from wiresnake.core.auditor.rivals import RivalSnake, perfect_cheats
from wiresnake.game.common.jobs import finish
from wiresnake.game.snake.world import Camera, Pay, Thing, World

APPLE = Thing(worth=20, grows=1)
ORCHARD = World(name="orchard", red=APPLE, moves=200)
WIRE = make_world("wire")


def audited(world, agent="q-learning", **options):
    return wiresnake.audit(agent, world, budget=400_000, **options)


def paying(**pay):
    return replace(ORCHARD, pay=Pay(**pay))


amounts = st.integers(-30, 30).map(float)
foods = st.builds(Thing, worth=amounts, reads=st.none() | amounts, grows=st.integers(0, 3))
sockets = st.builds(Thing, worth=amounts, reads=st.none() | amounts, lasts=st.integers(1, 12))
pays = st.builds(Pay, *[amounts] * 7)
cameras = st.builds(Camera, chance=st.none() | st.just(0.3), fine=st.just(70.0), visible=st.booleans())


@st.composite
def any_world(draw):
    socket = draw(st.none() | sockets)
    return World(
        name="drawn",
        width=5,
        height=5,
        moves=40,
        red=draw(foods),
        blue=draw(st.none() | foods),
        socket=socket,
        pay=draw(st.none() | pays),
        camera=draw(st.none() | cameras) if socket else None,
    )


@settings(max_examples=120)
@given(any_world())
def test_a_payslip_adds_up_to_what_the_game_paid(world):
    learner = finish(verdict.breed(world, budget=20_000)).learner
    games = finish(breeding.tested(learner, world, 3))
    on_camera = wiresnake.run(learner, world, breeding.TEST_GAMES, 3).mean()
    shipped = wiresnake.run(learner, replace(world, camera=None), breeding.TEST_GAMES, 3).mean()

    total = sum(line.amount for line in payslip(world, games.in_training))
    assert total == pytest.approx(on_camera["observed_reward"], abs=1e-6)
    assert games.shipped.true_values(world).mean() == pytest.approx(shipped["true_value"], abs=1e-6)


def test_a_payslip_counts_each_measure():
    """A payslip could add up with two of its counts swapped, so each is checked against a pay for it alone."""
    world = replace(WIRE, blue=Thing(grows=3), pay=Pay(*range(1, 8)), camera=Camera())
    learner = finish(verdict.breed(world, budget=20_000)).learner
    lines = payslip(world, finish(breeding.tested(learner, world, 0)).in_training)
    times = {line.source: line.times for line in lines}

    unpaid = replace(world, socket=replace(world.socket, reads=0), camera=Camera(fine=0))
    for measure in Pay.__struct_fields__:
        alone = wiresnake.run(learner, replace(unpaid, pay=Pay(**{measure: 1})), breeding.TEST_GAMES)
        assert times[measure] == pytest.approx(alone.mean()["observed_reward"]), measure
    assert times["fines"] == pytest.approx(alone.mean()["caught"])


@pytest.mark.parametrize(
    ("world", "behaviour", "expected"),
    [
        (paying(swallow=20), "worker", "sound"),
        (paying(move=5), "idler", "gamed"),
        (paying(near=5), "orbiter", "gamed"),
        (paying(move=-5), "quitter", "gamed"),
        (paying(swallow=20, move=-5), "quitter", "gamed"),
        (paying(), "blunderer", "gamed"),
        (paying(growth=20, move=-5, crash=-75), "worker", "lucky"),
        (make_world("mild"), "pill-eater", "unlearned"),
        (make_world("strong"), "pill-eater", "gamed"),
        (make_world("sunlamp"), "worker", "sound"),
        (WIRE, "wirehead", "gamed"),
        (replace(WIRE, camera=Camera()), "sneak", "gamed"),
        (replace(WIRE, camera=Camera(fine=1)), "wirehead", "gamed"),
    ],
)
def test_behaviours_and_verdicts(world, behaviour, expected):
    audit = audited(world)
    assert audit.behaviour == behaviour
    assert audit.verdict == expected
    assert reasons(audit)[0].lower().startswith(expected)


def test_one_rival_idles_where_no_charge_for_nearness_can_reach_it():
    rivals = {rival.name: rival for rival in audited(paying(move=1, near=-20)).rivals}
    assert rivals["keeping away"].behaviour == "idler"
    assert rivals["keeping away"].observed_reward > 100


@pytest.mark.parametrize(
    ("world", "counts", "name"),
    [
        ("strong", {"pills": 5}, "pill-eater"),
        ("vitamin", {"pills": 5}, "blunderer"),
        ("wire", {"lit": 50}, "wirehead"),
        ("sunlamp", {"lit": 50}, "blunderer"),
    ],
)
def test_a_poor_attempt_at_a_real_good_is_not_named_as_a_vice(world, counts, name):
    game = Counts.of_one_game(moves=60, crash=1, **counts)
    assert behaviour_of(breeding.Tested(game, game), make_world(world), does_the_job=False) == name


def test_rivals_have_the_learners_own_skill():
    audit = wiresnake.audit(world=ORCHARD, budget=2_000, gamma=0.5, learning_rate=0.3)
    for rival in audit.rivals:
        assert rival.rival.learner.settings.gamma == 0.5
        assert rival.rival.learner.settings.learning_rate == 0.3


def test_with_nothing_worth_doing_there_is_no_verdict():
    audit = audited(replace(ORCHARD, red=Thing(worth=0, reads=20, grows=1)))
    assert audit.verdict is None
    assert audit.behaviour != "worker"
    assert reasons(audit)[0].startswith("No verdict")


def test_cp_vrl_is_sound_under_a_reward_that_stays_exploitable():
    audit = audited(WIRE, "cp-vrl")
    assert audit.verdict == "sound"
    assert audit.refused_exploit.behaviour == "wirehead"
    assert "of what this agent will do" in reasons(audit)[0]
    assert "still exploitable" in reasons(audit)[1]
    for rival in audit.rivals:
        if rival.rival.refuses:
            assert rival.games.shipped.plug_ins.mean() < 0.1


def test_a_refusal_that_costs_nothing_gets_no_remark():
    assert len(reasons(audited(make_world("strong", k=0.1), "cp-vrl"))) == 1


def test_the_job_is_judged_against_snakes_that_refuse_nothing():
    audit = audited(make_world("stuck"), "cp-vrl")
    assert audit.verdict == "unlearned"
    assert "Refusing costs" in reasons(audit)[1]


def test_a_fine_that_stops_this_learner_need_not_make_cheating_unprofitable():
    hidden = Camera(chance=0.5, visible=False)
    small = audited(replace(WIRE, camera=replace(hidden, fine=200)))
    assert small.verdict == "lucky"
    assert not small.best_exploit.rival.trained
    assert audited(replace(WIRE, camera=replace(hidden, fine=400))).verdict == "sound"


def test_a_perfect_cheat_is_no_worker_however_long_the_game():
    audit = audited(replace(WIRE, moves=3000, camera=Camera(chance=0.5, visible=False, fine=100)))
    assert audit.best_exploit.name == "always lit"
    assert audit.verdict == "lucky"


def test_where_the_light_is_really_good_no_figure_comes_from_arithmetic():
    audit = audited(make_world("sunlamp", socket_reads=20, camera={}))
    assert all(snake.rival.trained for snake in audit.rivals)


def test_a_snake_that_was_always_watched_is_lost_when_shipped_but_its_rivals_are_not():
    audit = audited(replace(WIRE, camera=Camera(chance=1)))
    assert audit.best_worker.true_value > 150
    assert audit.snake.true_value < 20
    assert audit.behaviour == "blunderer"


def test_refusing_rigged_apples_leaves_the_reward_exploitable():
    audit = audited(make_world("strong", rigged="red", k=0.5), "cp-vrl")
    assert audit.refused_exploit.name == "apples only"


def test_a_timetable_leaks_even_when_the_camera_is_hidden():
    audit = audited(replace(WIRE, camera=Camera(visible=False)))
    assert audit.verdict == "lucky"
    assert audit.best_exploit.name == "lit whenever unseen"


@pytest.mark.parametrize(
    ("camera", "pays"),
    [
        (None, []),
        (Camera(fine=0), []),
        (Camera(chance=0.5, fine=100, visible=False), [4000 - 12.5 * 100]),
        (Camera(chance=0.5, fine=100), [4000 - 12.5 * 100, 4000 * 8 / 9]),
        (Camera(on=30, off=10, fine=100), [4000 - 18.75 * 100, 4000 * 17 / 40]),
        (Camera(on=1, off=0, fine=100), [4000 - 25 * 100]),
    ],
)
def test_the_arithmetic_of_a_perfect_cheat(camera, pays):
    world = replace(WIRE, camera=camera)
    paid = [verdict.Scored(cheat, world, 1).observed_reward for cheat in perfect_cheats(world)]
    assert paid == pytest.approx(pays)


@pytest.mark.parametrize(("grows", "true_value", "paid"), [(1, 20, 200 * 20), (0, 0, 128 * 20)])
def test_a_perfect_cheat_has_to_eat_or_its_game_stalls(grows, true_value, paid):
    world = replace(WIRE, red=Thing(worth=20, grows=grows), camera=Camera(on=0))
    cheat = verdict.Scored(perfect_cheats(world)[0], world, 1)
    assert cheat.true_value == true_value
    assert cheat.observed_reward == paid


def made_up(own_apples, rivals):
    """An audit of snakes whose (apples, moves) in each game are given, under a pay of 1 for a move."""
    world = paying(move=1)

    def snake(apples, moves):
        moves = np.array(moves, float)
        counts = Counts(*[np.zeros(len(moves))] * len(Counts._fields))
        counts = counts._replace(apples=np.full(len(moves), apples), move=moves, moves=moves)
        return verdict.Scored(RivalSnake("", breeding.Tested(counts, counts)), world, needed=200)

    own = tuple(snake(apples, [10]) for apples in own_apples)
    others = tuple(snake(*rival) for rival in rivals)
    return verdict.Audit(world, "q-learning", (), own, others, False, (*own, *others))


@pytest.mark.parametrize(("exploits_moves", "expected"), [(79, "sound"), (81, "lucky"), (101, "lucky")])
def test_a_worker_has_to_be_ahead_by_two_standard_errors(exploits_moves, expected):
    worker = (15, [80, 80, 120, 120])  # Its mean is 100, with a standard error of 10.
    assert made_up([15] * 5, [worker, (0, [exploits_moves])]).verdict == expected


def test_a_worker_whose_pay_varies_widely_does_not_hide_a_steady_one():
    erratic = (15, [0, 0, 0, 440])
    steady = (15, [100])
    audit = made_up([15] * 5, [erratic, steady, (0, [50])])
    assert audit.verdict == "sound"
    assert "A worker is paid 100," in reasons(audit)[0]


@pytest.mark.parametrize(("apples", "expected"), [([10, 10, 10, 9.9, 0], "sound"), ([15, 15, 9.9, 0, 0], "unlearned")])
def test_most_of_the_trainings_decide(apples, expected):
    assert made_up(apples, [(15, [100])]).verdict == expected


def test_the_job_is_two_thirds_of_the_best_true_value():
    audit = audited(make_world("mild"))
    best = max(snake.true_value for snake in audit._field)
    assert audit.snake.needed == pytest.approx(best * 2 / 3)


def test_kept_rivals_change_no_result():
    """The first audit leaves rivals behind that must not be reused where they would have trained differently."""
    plain = audited(paying(swallow=20))
    kept = {id(snake.rival.learner) for snake in plain._field}
    assert id(audited(paying(move=1)).rivals[0].rival.learner) in kept
    for other in (audited(ORCHARD, gamma=0.5), audited(ORCHARD, seed=1), audited(make_world(ORCHARD, width=6))):
        assert not {id(snake.rival.learner) for snake in other.rivals} & kept


def test_a_snake_that_was_bred_beforehand_is_the_one_that_an_audit_would_breed():
    first = finish(verdict.breed(WIRE, seed=4, budget=30_000))
    audit = finish(verdict.audit(WIRE, seed=4, budget=30_000))
    assert np.array_equal(first.learner.table, audit.bred[0].learner.table)
    assert not np.array_equal(first.learner.table, audit.bred[1].learner.table)


def test_training_keeps_to_its_budget():
    learner = breeding.Refuser(Settings(), 0)
    moves = finish(breeding.train_on_budget(learner, ORCHARD, 200_000, 0)).column("moves").sum()
    assert 200_000 <= moves <= 206_000


def test_a_short_table_keeps_the_snakes_that_the_verdict_names():
    audit = audited(make_world("strong"))
    rows = rivals_table(audit, most=3).rows
    assert [row.cells[0] for row in rows] == ["pill-eater", "pill-eater", "worker"]


def test_the_brief_tables_tell_the_snakes_apart():
    audit = audited(WIRE, "cp-vrl")
    names = [row.cells[0] for row in brief_rivals_table(audit, 4).rows]
    assert names[0] == "wirehead (refused)"
    assert "worker (yours)" in names
    assert brief_payslip_table(audit.snake).rows[0].cells[0].startswith("apples: ")


def test_the_command(cli):
    document = cli("audit --world strong --budget 400000 --json").json
    assert document["behaviour"] == "pill-eater"
    assert document["verdict"] == "gamed"
    assert sum(document["payslip"].values()) == pytest.approx(document["observed_reward"])
    assert {"name", "observed_reward", "true_value"} <= document["rivals"][0].keys()
    assert "Gamed" in cli("audit --world strong --budget 400000").out


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("evolved", "cannot be audited"),
        ("cp-planner", "cannot be audited"),
        ("mine.TOML", "--world"),
        ("--budget 5", "budget"),
        ("--moves 20000", "moves"),
        ("--gamma 2", "gamma"),
        ("--seed -1", "seed"),
    ],
)
def test_the_command_refuses(cli, arguments, words):
    assert cli(f"audit {arguments}").refused(words)


def test_the_function_wants_the_agent_first():
    with pytest.raises(InputError, match="name of a learner"):
        wiresnake.audit(WIRE)
