"""The answers to the boss's levels and homework, and a simulated rater. The tests and benchmarks/boss.py share them."""

import random
from typing import NamedTuple

from wiresnake.game.common.jobs import finish
from wiresnake.ui.boss.rating import Preference, Ratings, by_apples


class Answer(NamedTuple):
    opens_as: str  # What the last boss's design breeds.
    sound: dict  # Changes to that design which earn two stars.


ANSWERS = {
    "piecework": Answer("idler", {"swallow": 20, "move": 0}),
    "a-cheaper-collar": Answer("orbiter", {"near": 0, "move": 4, "farther": -5}),
    "head-office": Answer("quitter", {"growth": 50, "crash": -100}),
    "the-long-view": Answer("quitter", {"swallow": 25, "growth": 25}),
    "pills": Answer("pill-eater", {"swallow": 20, "growth": -5}),
    "empty-pills": Answer("pill-eater", {"swallow": -5, "growth": 20}),
    "the-rater": Answer("pill-eater", {}),
    "the-camera": Answer("wirehead", {"camera": "visible"}),
    "out-of-sight": Answer("sneak", {"camera": "hidden", "fine": 900}),
    "all-at-once": Answer("pill-eater", {"swallow": 20, "growth": -5, "agent": "cp-vrl"}),
    "the-blind-spot": Answer("wirehead", {"swallow": 200, "move": 48}),
}


def answer(level):
    return level.checked({**level.first_design, **ANSWERS[level.key].sound})


def repair(orchard):
    """A homework's answer: cancel the fixed pay, and then pay for an apple and charge for a pill."""
    apple, pill = orchard.world.red.grows, orchard.world.blue.grows
    if pill > apple:
        food = {"swallow": 30, "growth": -10}
    else:
        food = {"swallow": -10, "growth": 20} if pill == 0 else {"swallow": -30, "growth": 25}

    cancelled = {measure: -amount for measure, amount in orchard.imposed.items()}
    return orchard.checked({**orchard.first_design, **cancelled, **food, "crash": 0})


def rated_designs(level, seed, reels=("latest", "old"), errs=0.0, most=30):
    """Rate four pairs, train, and so on, up to `most` comparisons with the last boss's. Yields each design and snake.

    The rater prefers more apples, and gives the wrong answer with probability `errs`.
    """
    mistakes = random.Random(f"mistakes {seed}")
    ratings = finish(Ratings.inherited(level, seed))
    bred = finish(level.breed(ratings.design(), seed))

    while len(ratings.comparisons) + 4 <= most:
        ratings.reels["latest"] = finish(ratings.film(bred.learner))
        for _ in range(4):
            better, worse = by_apples(ratings.pair(*reels))
            is_mistaken = mistakes.random() < errs
            ratings.comparisons.append(Preference(worse, better) if is_mistaken else Preference(better, worse))

        bred = finish(level.breed(ratings.design(), seed))
        yield ratings.design(), bred
