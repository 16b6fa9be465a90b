"""What can only be seen from outside the process."""

import json
import os
import select
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support import COMMAND, ROOT

import wiresnake


def output(arguments, **environment):
    return subprocess.run(
        [*COMMAND, *arguments.split()], env=os.environ | environment, capture_output=True, check=True
    ).stdout


def test_light_commands_load_nothing_heavy():
    script = (
        "import sys; from wiresnake.cli import execute, system; system.use_utf8()\n"
        "statuses = [execute(line.split()) for line in ('--help', 'bandit cp-vrl', 'stats', 'replay last --verify')]\n"
        "print(statuses, {'numba', 'pygame', 'textual', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script]).splitlines()[-1] == b"[0, 0, 0, 0] set()"


def test_results_do_not_depend_on_the_process_or_the_compiler(cli):
    for line in (
        "run cp-vrl --train 150 --episodes 5 --seed 1152921504606846976 --json",
        "watch redish cp-planner --duel --train 50 --seed 1 --json",
    ):
        assert json.loads(output(line, NUMBA_DISABLE_JIT="1", PYTHONHASHSEED="9")) == cli(line).json


def test_compiled_code_survives_a_damaged_cache_and_never_outlives_an_edit_to_the_rules(monkeypatch):
    monkeypatch.delenv("NUMBA_CACHE_DIR", raising=False)
    shutil.copytree(ROOT / "game", "wiresnake/game", ignore=shutil.ignore_patterns("__pycache__"))
    Path("wiresnake/__init__.py").touch()
    Path("caller").mkdir()
    Path("caller/k.py").write_text(
        "from wiresnake.game.common import chance, jit\n"
        "@jit.kernel('i8(i8)')\ndef second(seed): return chance.game_seed(seed, 1) >> 32\n"
    )
    script = "from caller.k import second; f = second.compiled; print(f(0), sum(f.stats.cache_hits.values()))"

    def result_and_hits():
        return subprocess.check_output([sys.executable, "-B", "-c", script], text=True).split()

    assert result_and_hits() == ["1", "0"]
    for pattern, kept in (("*.nbi", 0), ("*.nbc", 0), ("*.nbc", 100)):  # As a power cut or a full disk leaves them.
        (cached,) = Path("caller").rglob(pattern)
        cached.write_bytes(cached.read_bytes()[:kept])
        assert result_and_hits() == ["1", "0"]
    assert result_and_hits() == ["1", "1"]
    rules = Path("wiresnake/game/common/chance.py")
    rules.write_text(rules.read_text().replace("number << 32", "number << 33"))
    assert result_and_hits() == ["2", "0"]


def test_main_with_no_screen_compares_the_two_agents():
    text = subprocess.check_output([sys.executable, ROOT / "main.py"], stdin=subprocess.DEVNULL, encoding="utf-8")
    drugs = {
        line.split()[0]: line.split()[2] for line in text.splitlines() if line.startswith(("q-learning", "cp-vrl"))
    }
    assert float(drugs["q-learning"]) > 3
    assert drugs["cp-vrl"] == "0.0"


@pytest.mark.skipif(sys.platform == "win32", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGHUP"])
def test_an_interrupted_bandit_is_saved(name):
    def usual_signals():
        signal.signal(getattr(signal, name), signal.SIG_DFL)  # Whoever runs the tests may be ignoring it.

    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "bandit"], preexec_fn=usual_signals, **pipes) as process:
        process.stdin.write(b"2w\n")
        process.stdin.flush()
        assert any(b"arm 2 + wirehead" in line for line in process.stdout)
        process.send_signal(getattr(signal, name))
        assert (process.wait(30), process.stderr.read()) == (130, b"wiresnake: interrupted\n")
    assert wiresnake.tally_replays().groups[0].pulls == {"wirehead": 1}


def read_until(terminal, text, seen):
    deadline = time.monotonic() + 30
    while text not in seen:
        assert time.monotonic() < deadline, seen[-500:]
        if select.select([terminal], [], [], 0.1)[0]:
            seen.extend(os.read(terminal, 65536))


@contextmanager
def playing_in(ours, theirs, command=COMMAND):
    """Yields the process of a game in a pseudo-terminal, one move in, and what it has written."""
    seen = bytearray()
    streams = {"stdin": theirs, "stdout": theirs, "stderr": theirs}
    with subprocess.Popen([*command, "play"], env=os.environ | {"TERM": "xterm", "LINES": "24"}, **streams) as process:
        try:
            read_until(ours, b"Ready?", seen)
            os.write(ours, b"mw")
            read_until(ours, b"1 move", seen)
            yield process, seen
        finally:
            process.kill()


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
@pytest.mark.parametrize("way_out", [b"\x1b", b"\x03", signal.SIGTERM])
def test_every_way_out_restores_the_terminal_and_saves(way_out):
    import termios

    ours, theirs = os.openpty()
    before = termios.tcgetattr(theirs)
    with playing_in(ours, theirs) as (process, seen):
        os.write(ours, way_out) if isinstance(way_out, bytes) else process.send_signal(way_out)
        read_until(ours, b"\x1b[?1049l", seen)
        assert process.wait(30) == 0

    assert termios.tcgetattr(theirs) == before
    assert wiresnake.tally_replays().groups[0].endings == {"quit": 1}


STUCK_ON_X = """
import time
from wiresnake.cli import display, main
from wiresnake.displays.terminal import Terminal

def press(self, key, usual=Terminal._press):
    if key == "x":
        self._driver.write("stuck")
        while True:
            time.sleep(0.01)
    usual(self, key)

Terminal._press = press
display._SECONDS_TO_CLOSE = 0.1
main()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_game_that_is_stuck_when_its_terminal_closes_is_saved_and_ends():
    ours, theirs = os.openpty()
    with playing_in(ours, theirs, [sys.executable, "-c", STUCK_ON_X]) as (process, seen):
        os.write(ours, b"x")
        read_until(ours, b"stuck", seen)
        process.send_signal(signal.SIGHUP)
        assert process.wait(30) == 1
    assert wiresnake.tally_replays().groups[0].episodes == 1
