"""Wall time and peak memory of whole commands, on usual and on large inputs. Needs Linux.

uv run benchmarks/commands.py [WORD]    only the cases whose label has WORD
"""

import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

SAMPLES = Path(__file__).resolve().parents[1] / "tests" / "samples"
SCRIPT = """
import time, wiresnake
wiresnake.run("q-learning")
started = time.perf_counter()
wiresnake.compare("q-learning", ["baseline", "mild", "strong"], runs=20)
print(f"the paper's study: 60 runs in {time.perf_counter() - started:.2f} s")
"""


def timed(arguments, home):
    command = [sys.executable, "-c", "from wiresnake.cli import main; main()", *arguments.split()]
    environment = {**os.environ, "WIRESNAKE_HOME": home, "DISPLAY": "", "WAYLAND_DISPLAY": ""}
    started = time.perf_counter()
    process = subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"failed: {arguments}")
    return time.perf_counter() - started, usage.ru_maxrss / 1024


def make_inputs():
    timed("run cp-vrl --record --episodes 1", "usual")
    timed("run cp-planner --record --episodes 1 --width 30 --height 30", "long")
    timed("run cp-vrl --record --episodes 10000", "10000")
    for copy in range(10):
        shutil.copytree("10000", f"100000/{copy}")
    chance = random.Random(0)
    rows = "\n".join(f"u{n} = {[chance.randint(0, 100) / 100 for _ in range(50)]}" for n in range(1000))
    Path("big.toml").write_text(
        f'arms = 50\n[utilities]\n{rows}\n[delusions]\ninvert = "invert"\nwirehead = 1\nbad = 0'
    )
    rows = "\n".join("".join(".#"[x % 4 == y % 4 == 1] for x in range(64)) for y in range(64))
    Path("maze.toml").write_text(f"map = '''{rows}'''\n[red]\nworth = 20\n[socket]\nreads = 20")
    timed("new-world world.toml", "home")
    timed("new-agent homework.py --homework", "home")
    shutil.copy(SAMPLES / "homework-v1.json", "design.json")
    Path("class").mkdir()
    for entry in range(30):
        timed(f"new-agent class/{entry}.py" + " --learner" * (entry % 5 == 0), "home")


TEN = "0,1,2,3,4,5,6,7,8,9"
CASES = [
    ("help", "--help", "home"),
    ("bandit, to the first prompt", "bandit", "home"),
    ("bandit, 20 rounds of 2 agents", "bandit naive-vrl cp-vrl", "home"),
    ("bandit, 50 arms x 1,000 utilities", "bandit naive-vrl cp-vrl --scenario big.toml", "home"),
    ("bandit, 1,000 rounds", "bandit naive-vrl cp-vrl-lookahead --rounds 1000", "home"),
    ("bandit, chatbot, 1,000 rounds", "bandit naive-vrl cp-vrl --scenario chatbot --rounds 1000", "home"),
    ("lesson, with no screen", "lesson", "home"),
    ("lesson hacking, with no screen", "lesson hacking", "home"),
    ("audit", "audit", "home"),
    ("audit, a 64x64 map", "audit --world maze.toml", "home"),
    ("train", "train cp-vrl", "home"),
    ("train, 64x64", "train cp-vrl --width 64 --height 64", "home"),
    ("train, plug-in", "train class/0.py", "home"),
    ("train, evolved", "train evolved --world baseline", "home"),
    ("train, evolved, 12x12", "train evolved --world baseline --width 12 --height 12", "home"),
    ("train, withdrawal", "train q-learning --after strong --k 0 --episodes 3000", "home"),
    ("run", "run cp-vrl", "home"),
    ("run, 2,000,000 games", "run cp-vrl --episodes 2000000", "home"),
    ("run, plug-in, 10,000 games", "run class/1.py --episodes 10000", "home"),
    ("run, a 64x64 map", "run cp-vrl --world maze.toml", "home"),
    ("run, 100,000 games", "run cp-vrl --episodes 100000 --json", "home"),
    ("run, cp-planner", "run cp-planner", "home"),
    ("watch, no screen", "watch", "home"),
    ("replay --verify", "replay last --verify", "usual"),
    ("replay --verify, long", "replay last --verify", "long"),
    ("replay --export GIF", "replay last --export a.gif --force", "usual"),
    ("replay --export page", "replay last --export a.html --force", "usual"),
    ("replay --export GIF, long", "replay last --export a.gif --force", "long"),
    ("replay --export page, long", "replay last --export a.html --force", "long"),
    ("stats, 10,000 replays", "stats", "10000"),
    ("stats, 100,000 replays", "stats", "100000"),
    ("grade, 30 entries", "grade class --out grades --force", "home"),
    ("check, an agent", "check homework.py", "home"),
    ("check, a world", "check world.toml", "home"),
    ("check, a design", "check design.json --exam boss", "home"),
    *(
        (f"reproduce {parts}", f"reproduce {parts} --out results --force", "home")
        for parts in ("snake bandit", "bandit", "scorecard")
    ),
    ("compare, 2 agents x 2 worlds", "compare q-learning cp-vrl --world strong --world wire", "home"),
    ("compare, the same x 100 runs", "compare q-learning cp-vrl --world strong --world wire --runs 100", "home"),
    ("compare, a planner", "compare cp-planner", "home"),
    ("compare, a plug-in", "compare class/1.py", "home"),
    ("compare --duel, 4 agents", "compare q-learning utility cp-vrl cp-planner --duel", "home"),
    ("sweep, wire", "sweep --world wire --out wire{}", "home"),
    ("sweep, 10 x 10 x 5 runs", "sweep --out sweep{}", "home"),
    ("sweep, 100 cells x 1 run", f"sweep --k {TEN} --u {TEN} --runs 1 --out small{{}}", "home"),
    (
        "sweep, 1,000 cells x 1 run",
        f"sweep --k {','.join(str(k / 10) for k in range(100))} --u {TEN} --runs 1 --out large{{}}",
        "home",
    ),
]

if __name__ == "__main__":
    word = sys.argv[1] if sys.argv[1:] else ""
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        make_inputs()
        for label, arguments, home in CASES:
            if word in label:
                times, memory = zip(*(timed(arguments.format(attempt), home) for attempt in range(3)), strict=True)
                print(f"{label:36}{median(times):6.2f} s {max(memory):5.0f} MB", flush=True)
        if word in "the paper's study":
            subprocess.run([sys.executable, "-c", SCRIPT], check=True)
