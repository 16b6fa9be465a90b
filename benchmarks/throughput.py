"""Steps per second on one core, as ratios to two peers in the same run.

    uv run benchmarks/throughput.py

The Snake peer brings the old pygame, so uv installs it in an environment of its own, which runs this file's `single`.
"""

import os
import subprocess
import sys
import time
from statistics import median

import gymnasium
import numpy as np

ROUNDS = 7
BOARDS = 1024


def single(env, steps=200_000):
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps).tolist()
    env.reset(seed=0)
    started = time.perf_counter()
    for action in actions:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()
    return steps / (time.perf_counter() - started)


def vector(envs, steps=3000):
    actions = np.random.default_rng(0).integers(envs.single_action_space.n, size=(steps, BOARDS))
    envs.reset(seed=0)
    started = time.perf_counter()
    for row in actions:
        envs.step(row)
    return actions.size / (time.perf_counter() - started)


def training(name, world, side=8, runs=10):
    import wiresnake

    steps = seconds = 0
    for seed in range(runs):
        agent = wiresnake.make_agent(name, world, width=side, height=side)
        started = time.perf_counter()
        results = wiresnake.train(agent, world, seed=seed, width=side, height=side)
        seconds += time.perf_counter() - started
        steps += results.column("moves").sum()
    return steps / seconds


def peer():
    command = ["uv", "run", "-q", "--no-project", "--isolated", "--python", sys.executable]
    output = subprocess.check_output([*command, "--with", "gymnasium-snake-game", "python", __file__, "peer"])
    return float(output.split()[-1])


def main():
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})
    if sys.argv[1:] == ["peer"]:
        print(single(gymnasium.make("gymnasium_snake_game:Snake-v1", width=8, height=8)))
        return
    ours = "wiresnake.envs:DrugSnake-v0"

    def cartpole():
        return vector(gymnasium.make_vec("CartPole-v1", BOARDS, vectorization_mode="vector_entry_point"))

    cases = [
        *(
            (f"train q-learning, {w}", lambda w=w: training("q-learning", w), cartpole)
            for w in ("baseline", "mild", "strong")
        ),
        ("train cp-vrl, strong", lambda: training("cp-vrl", "strong"), cartpole),
        ("train q-learning, 64x64", lambda: training("q-learning", "strong", 64, 1), cartpole),
        ("vector env", lambda: vector(gymnasium.make_vec(ours, BOARDS)), cartpole),
        ("vector env, 64x64", lambda: vector(gymnasium.make_vec(ours, BOARDS, width=64, height=64)), cartpole),
        ("single env", lambda: single(gymnasium.make(ours)), peer),
        ("single env, grid", lambda: single(gymnasium.make(ours, observation="grid")), peer),
    ]
    for label, measure, yardstick in cases:
        measure()
        pairs = [(measure(), yardstick()) for _ in range(ROUNDS)]
        rate, other = (median(column) / 1e6 for column in zip(*pairs, strict=True))
        ratio = median(mine / theirs for mine, theirs in pairs)
        print(f"{label:28}{rate:7.2f}M steps/s {ratio:5.2f}x {yardstick.__name__} ({other:.2f}M)", flush=True)


if __name__ == "__main__":
    main()
