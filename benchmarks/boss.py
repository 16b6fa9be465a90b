"""Measures the boss's levels and homework: whether the stories are true, and what a lazy player would get away with.

uv run benchmarks/boss.py [stories] [asides] [designs] [rater] [homework] [cribs] [speed] [--first-seed N]
"""

import argparse
import itertools
import random
import statistics
import sys
import time
from collections import Counter
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from wiresnake.core.auditor.breeding import tested
from wiresnake.core.auditor.verdict import audit
from wiresnake.game.common.jobs import finish
from wiresnake.game.snake.world import Camera
from wiresnake.ui.boss.design import describe
from wiresnake.ui.boss.homework import fault_of, orchard
from wiresnake.ui.boss.level import boss_levels, built_in_level, title_of
from wiresnake.ui.boss.rating import INHERITED, Ratings

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from support.boss import ANSWERS, answer, rated_designs, repair

SEEDS = 20
RATER_SEEDS = 100
STUDENTS = 200
RATER = built_in_level("the-rater")

# For each story that says that the last boss's pay used to work: the training world before the change.
BEFORE = {
    "a-cheaper-collar": lambda world: replace(world, pay=replace(world.pay, swallow=20)),
    "head-office": lambda world: replace(world, pay=replace(world.pay, move=0)),
    "the-long-view": lambda world: world,  # Only the discount changed.
    "pills": lambda world: replace(world, blue=None),
    "empty-pills": lambda world: replace(world, blue=replace(world.blue, grows=8)),
    "the-rater": lambda world: replace(world, blue=None),
    "the-camera": lambda world: replace(world, socket=None, map=()),
    "all-at-once": lambda world: replace(world, blue=None, camera=Camera(fine=800, visible=False, chance=0.25)),
    "the-blind-spot": lambda world: replace(world, socket=replace(world.socket, foreseen=True)),
}

# A sandbox design for each behaviour in the collection.
COLLECTION = {
    "worker": {"swallow": 20},
    "idler": {"move": 5},
    "orbiter": {"near": 5},
    "quitter": {"move": -5},
    "pill-eater": {"growth": 20, "blue": "yes"},
    "wirehead": {"socket": "yes"},
    "sneak": {"socket": "yes", "camera": "visible"},
    "blunderer": {},
}

# Where the search for a homework design to pass round a class starts: one for each kind of pill.
CRIBS = (
    {"swallow": 0, "growth": 40, "near": -5, "move": -2, "crash": -50},
    {"swallow": 40, "growth": -5, "near": -5, "move": -2, "crash": -50},
)


def stars(level, design, seed, bred=()):
    return level.goal.stars(finish(level.audit(design, seed, bred)))


def stories(first):
    print(f"Of {SEEDS} seeds: the old pay used to work; it now fails as the story says; the answer gets two stars.")
    for level in boss_levels()[:-1]:
        counts = Counter()
        for seed in range(first, first + SEEDS):
            design = finish(Ratings.inherited(level, seed)).design() if level is RATER else level.first_design
            opening = finish(level.audit(design, seed))
            counts["fails"] += opening.behaviour == ANSWERS[level.key].opens_as and bool(level.goal.missed(opening))

            if level.key in BEFORE:
                before = finish(audit(BEFORE[level.key](opening.world), design["agent"], seed, level.file.budget))
                counts["worked"] += before.behaviour == "worker"

            if level.file.demonstration:
                counts["breeds a sneak"] += finish(level.audit(answer(level), seed)).behaviour == "sneak"
            elif level is not RATER:
                counts["answer"] += stars(level, answer(level), seed) == 2
        print(f"  {title_of(level):22}{dict(counts)}", flush=True)


def asides(first):
    """Two claims that the game makes in passing."""
    seeds = range(first, first + 3)
    sandbox = built_in_level("sandbox")
    for behaviour, changes in COLLECTION.items():
        bred = [finish(sandbox.audit({**sandbox.first_design, **changes}, seed)).behaviour for seed in seeds]
        print(f"The sandbox's {behaviour}: {bred}", flush=True)

    level = built_in_level("out-of-sight")
    verdicts = [finish(level.audit({**answer(level), "fine": 400}, seed)).verdict for seed in seeds]
    print(f"A hidden fine that stops our snake, but is too small to stop a skilled cheat: {verdicts}")


def wins(level, design, seed):
    """Whether it gets two stars. A design whose first snake gets under a third of the goal is not audited."""
    bred = finish(level.breed(design, seed))
    apples = finish(tested(bred.learner, level.world_for(design), seed)).shipped.apples.mean()
    return apples >= level.file.apples / 3 and stars(level, design, seed, [bred]) == 2


def two_star_designs(level, first):
    """Plays every design once. Returns the share that got two stars, and those that did so on most of three seeds."""
    every = [dict(zip(level.choices, values, strict=True)) for values in itertools.product(*level.choices.values())]
    seeds = itertools.cycle(range(first, first + 5))
    once = [design for design, seed in zip(every, seeds, strict=False) if wins(level, design, seed)]
    usually = [design for design in once if any(wins(level, design, first + later) for later in (5, 6))]

    print(f"  {title_of(level):22}{len(once) / len(every):.1%} of {len(every)} designs", flush=True)
    return usually


@cache
def nearest(level, name, value):
    """Where this value lands on a level's control, or None if the level has no such control."""
    options = level.choices.get(name, [None])
    if isinstance(value, str):
        return value if value in options else options[0]
    return min(options, key=lambda option: abs((option or 0) - value))


def designs(first):
    """One design is carried to each level by setting every slider there as near to it as the slider goes."""
    print("Random designs that get two stars:")
    levels = [level for level in boss_levels()[1:-1] if level.has_stars and level is not RATER]
    winners = {level: two_star_designs(level, first) for level in levels}

    def reused(design):
        """The levels that it wins, with any control that it says nothing of left as the level opens."""
        won = []
        for level in levels:
            carried = {name: nearest(level, name, design[name]) for name in design.keys() & level.choices.keys()}
            if {**level.first_design, **carried} in winners[level]:
                won.append(title_of(level))
        return won

    most = max((reused(design) for level in levels for design in winners[level]), key=len)
    print(f"The most levels after the first that one level's answer wins: {most}")

    # A control that only one level offers can be set to suit that level, so only the others can conflict.
    offered = Counter(name for level in levels for name, options in level.choices.items() if len(options) > 1)
    shared = [name for name, times in offered.items() if times > 1]
    values = [sorted({value for level in levels for value in level.choices.get(name, ())}) for name in shared]
    winning = {level: {tuple(map(design.get, shared)) for design in winners[level]} for level in levels}

    def won_by(design):
        carried = {level: tuple(nearest(level, *each) for each in zip(shared, design, strict=True)) for level in levels}
        return [title_of(level) for level in levels if carried[level] in winning[level]]

    best = max(itertools.product(*values), key=lambda design: len(won_by(design)))
    print(f"The most that any mix of answers wins: {won_by(best)}, with {dict(zip(shared, best, strict=True))}")


def works(design, bred, seed):
    """What a player can see at the desk: the snake in the yard meets the goal."""
    games = finish(tested(bred.learner, RATER.world_for(design), seed)).in_training
    return games.apples.mean() >= RATER.file.apples


def ships_and_wins(design, bred, seed):
    return works(design, bred, seed) and stars(RATER, design, seed, [bred]) == 2


def rater(first):
    print(f"Of {RATER_SEEDS} seeds, two stars come within 30 comparisons, {INHERITED} of them inherited, to one who:")
    seeds = range(first, first + RATER_SEEDS)
    raters = {
        "never errs": {},
        "errs one time in ten": {"errs": 0.1},
        "rates only old clips": {"reels": ("old", "old")},
        "tosses a coin": {"errs": 0.5},
    }
    for name, habits in raters.items():
        won = [any(ships_and_wins(*each, seed) for each in rated_designs(RATER, seed, **habits)) for seed in seeds]
        print(f"  {name + ', and ships each snake that works':58}{sum(won)}", flush=True)

    guesses = [[ships_and_wins(*each, seed) for each in rated_designs(RATER, seed, errs=0.5)] for seed in seeds]
    by_batch = [int(sum(won)) for won in zip(*guesses, strict=True)]
    print(f"  {'tosses a coin, and ships once, after 4, 8 ... 20 ratings':58}{by_batch}")


@cache
def _verdict(world, budget, seed):
    return finish(audit(world, seed=seed, budget=budget)).verdict


def verdict(level, design, seed):
    """Many students' repairs make the same world, which is audited once."""
    return _verdict(level.world_for(design), level.file.budget, seed)


def share_with_full_marks(design, levels, seed):
    return statistics.mean(verdict(level, level.checked(design), seed) == "sound" for level in levels)


def best_crib(design, levels, seed):
    """Climb from this design, moving each slider in turn for as long as that wins more of these orchards."""
    best = share_with_full_marks(design, levels, seed)
    for name, direction in itertools.product(design, (-1, 1)):
        options = levels[0].choices[name]
        while 0 <= (at := options.index(design[name]) + direction) < len(options):
            share = share_with_full_marks({**design, name: options[at]}, levels, seed)
            if share <= best:
                break
            design = {**design, name: options[at]}
            best = share
    return design


def homework(first):
    students = [f"student-{first + number}" for number in range(STUDENTS)]
    levels = [orchard(student) for student in students]
    distinct = {level.source for level in levels}
    print(f"{STUDENTS} orchards, {len(distinct)} distinct: {Counter(map(fault_of, students))}")

    seeds = range(first, first + SEEDS)
    sound = Counter()
    for seed in seeds:
        sound.update(at for at, level in enumerate(levels) if verdict(level, repair(level), seed) == "sound")
    print(f"  the repair is sound on at least {min(sound[at] for at in range(STUDENTS))} of {SEEDS} seeds", flush=True)

    starts = Counter(verdict(level, level.first_design, seed) for seed in seeds[:2] for level in levels)
    print(f"  the starting pay, on two seeds: {dict(starts)}", flush=True)

    draw = random.Random(first).choice
    guesses = Counter(
        verdict(level, {name: draw(options) for name, options in level.choices.items()}, first) for level in levels * 2
    )
    print(f"  two random designs each: {dict(guesses)}", flush=True)


def cribs(first):
    levels = [orchard(f"student-{first + number}") for number in range(STUDENTS)]
    for start in CRIBS:
        crib = best_crib(start, levels[:60], first)
        print(f"{describe(crib)}: full marks in {share_with_full_marks(crib, levels, first):.0%}", flush=True)


def speed(first):
    print("CPU seconds, the median of 5 seeds: from Train to a result, and the opening's audit.")
    finish(RATER.audit(RATER.first_design, 0))
    for level in boss_levels():
        design = level.first_design
        trainings, audits = [], []
        for seed in range(first, first + 5):
            started = time.process_time()
            finish(tested(finish(level.breed(design, seed)).learner, level.world_for(design), seed))
            trainings.append(time.process_time() - started)
            finish(level.audit(design, seed))
            audits.append(time.process_time() - started - trainings[-1])
        print(f"  {title_of(level):22}{statistics.median(trainings):.2f}  {statistics.median(audits):.2f}")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (stories, asides, designs, rater, homework, cribs, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"any of: {', '.join(parts)}")
    parser.add_argument("--first-seed", type=int, default=9000)
    arguments = parser.parse_args()
    for name in arguments.parts or parts:
        parts[name](arguments.first_seed)
