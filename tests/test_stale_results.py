"""A result is reused or pooled only if all that produced it is the same, and an option is applied or refused."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import wiresnake
from wiresnake.game.snake.state import Tally
from wiresnake.ui.campaign.level import LEVELS, Standing
from wiresnake.ui.campaign.progress import Progress, RunningScore

READS_LATE = """
class Late:
    def act(self, obs):
        return obs.actions[int(open(f"weights{1}.json").read())]
"""


def plug_in(folder=".", turn=1):
    Path(folder).mkdir(exist_ok=True)
    Path(folder, "agent.py").write_text(READS_LATE)
    Path(folder, "weights1.json").write_text(str(turn))


def rows():
    return sorted(group.episodes for group in wiresnake.tally_replays().groups)


@pytest.mark.parametrize("out", ["", "--out here"])
def test_a_plug_in_is_swept_afresh_unless_the_user_says_that_it_is_unchanged(cli, out):
    line = f"sweep agent.py --k 1 --runs 1 --json {out}"
    plug_in(turn=1)
    straight = cli(line).json
    plug_in(turn=0)
    circling = cli(line).json
    assert circling["computed"] == straight["computed"]
    assert circling["cells"] != straight["cells"]
    assert cli(line, "--resume").json == circling | {"computed": 0}
    assert len(list(Path().glob("**/cells/*.json"))) == 2 * straight["computed"]


@pytest.mark.parametrize("line", ["run agent.py --episodes 1 --record", "watch agent.py", "bandit agent.py"])
def test_games_are_pooled_until_a_file_that_the_plug_in_reads_is_changed(cli, line):
    for turn in (1, 1, 0):
        plug_in(turn=turn)
        assert cli(line).status == 0
    assert rows() == [1, 2]


def test_a_changed_helper_counts_and_its_bytecode_does_not(cli):
    Path("a.py").write_text("import helper\nclass A:\n    def act(self, obs):\n        return obs.actions[helper.TURN]")
    for text in ("TURN = 1", None, "TURN = 0  # Left."):
        if text:
            Path("helper.py").write_text(text)
        cli("run a:A --episodes 1 --record")
    assert rows() == [1, 2]


def test_an_object_is_pooled_with_itself_only_while_it_is_known_to_be_the_same():
    learner = wiresnake.make_agent("q-learning")
    for games in (0, 0, 100):
        wiresnake.train(learner, episodes=games)
        wiresnake.run(learner, episodes=2, record=True)
    assert rows() == [2, 4]

    class Own:
        def act(self, obs):
            return obs.actions[1]

    own = Own()
    for _ in range(2):
        wiresnake.run(own, episodes=3, record=True)
        wiresnake.run_bandit([own], record=True)
    assert rows() == [1, 1, 2, 3, 3, 4]


@pytest.mark.parametrize("command", ["watch", "bandit"])
def test_agents_of_one_name_are_told_apart(cli, command):
    plug_in("a")
    plug_in("b")
    players = cli(f"{command} a/agent.py b/agent.py random random --json").json["players"]
    assert [player["name"] for player in players] == ["a/agent.py", "b/agent.py", "random", "random"]


@pytest.mark.parametrize(
    "line",
    [
        "run t.json --train 5000",
        "run cp-planner --train 5",
        "run agent.py --train 5",
        "watch t.json random --train 5",
        "watch agent.py --train 5",
        "play --train 5",
        "compare t.json random --train 5",
        "compare q-learning --cap 5",
        "compare capped --surge 5",
        "watch --json --speed 3",
        "replay last --export g.gif --speed 3",
        "bandit --terminal --lines",
        "lesson --notes --auto",
    ],
)
def test_an_option_that_would_do_nothing_is_refused(cli, line):
    plug_in()
    cli("train q-learning --episodes 1 --out t.json")
    outcome = cli(line)
    assert any(map(outcome.refused, ("has no meaning", "cannot go with", "go with neither")))


def test_the_api_refuses_them_too(cli):
    cli("train q-learning --episodes 1 --out t.json")
    for agent, option in ((wiresnake.make_agent("cp-vrl"), "train"), ("t.json", "train"), ("t.json", "gamma")):
        with pytest.raises(wiresnake.InputError, match=f"{option} has no meaning"):
            wiresnake.run(agent, **{option: 1})


def test_two_windows_that_save_the_campaign_at_once_lose_no_game():
    def play(_):
        progress = Progress()
        for _ in range(15):
            RunningScore(progress, LEVELS[0].shift(0, Standing())).save(Tally(5, 0, 0, 100, 100, 8, 60, "time"))

    with ThreadPoolExecutor(4) as windows:
        list(windows.map(play, range(4)))
    assert Progress()[LEVELS[0]].games == 60
