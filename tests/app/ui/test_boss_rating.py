"""The reward model, and the level in which it writes the pay."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.boss import rated_designs
from support.boss_screens import boss_at, rest, words
from support.screens import press

from wiresnake.game.common.jobs import finish
from wiresnake.ui.boss.desks.yard import lineup_of
from wiresnake.ui.boss.level import built_in_level
from wiresnake.ui.boss.rating import Ratings
from wiresnake.ui.boss.reward_model import RIDGE, are_noise, fit

RATER = built_in_level("the-rater")


@given(st.lists(st.tuples(st.integers(-6, 6), st.integers(-40, 40), st.integers(-1, 1)), max_size=40))
def test_no_nearby_weights_explain_the_ratings_better(differences):
    def loss(weights):
        meant = [1 / (1 + np.exp(-np.dot(weights, difference))) for difference in differences]
        surprise = -sum(np.log(0.05 + 0.9 * chance) for chance in meant)
        return surprise + RIDGE / 2 * np.dot(weights, weights)

    best = fit(differences, 3)
    for nudge in (*np.eye(3), *-np.eye(3)):
        assert loss(best) <= loss(best + 0.001 * nudge)


def test_three_votes_to_one_give_odds_of_seven_to_two_once_slips_are_taken_out():
    """Of 100 votes, 5 each way are slips, which leaves 70 and 20."""
    (weight,) = fit([[1]] * 3000 + [[-1]] * 1000, 1)
    assert np.exp(weight) == pytest.approx(3.5, rel=0.001)


def test_old_clips_cannot_tell_a_swallow_from_growth():
    *_, (design, _) = rated_designs(RATER, 0, reels=("old", "old"), most=16)
    assert design["swallow"] == design["growth"] > 0


def test_clips_of_the_latest_snake_take_the_pay_out_of_pills():
    *_, (design, _) = rated_designs(RATER, 0, most=20)
    apple = design["swallow"] + design["growth"]
    pill = design["swallow"] + 8 * design["growth"]
    assert pill < apple / 4
    assert apple > 0


def test_the_clip_on_show_is_the_one_that_was_counted():
    ratings = finish(Ratings.inherited(RATER, 4))
    ratings.reels["latest"] = finish(ratings.film(finish(RATER.breed(ratings.design(), 4)).learner))

    for _ in range(5):
        pair = ratings.pair("latest", "old")
        assert pair[0].tally.healthy != pair[1].tally.healthy
        for clip in pair:
            match = lineup_of("q-learning", clip.learner, clip.world, clip.seed).match(clip.seed)
            match.finish()
            assert match.tallies() == [clip.tally]
            assert clip.count("growth") == clip.tally.healthy + 8 * clip.tally.drug


def test_a_linked_pay_stands_until_the_next_rating():
    stage = boss_at("7", design="swallow:30.5,growth:-5,crash:0")
    desk = stage.screens[-1]
    assert desk.trainee.design["swallow"] == 30.5

    stage.point("item:0")
    press(stage, "left", "escape")
    assert desk.design["swallow"] == desk.design["growth"]
    assert desk.why_not_ship == "Train a snake on this design first."


def test_ratings_that_split_evenly_are_noise_and_ratings_that_agree_are_not():
    earlier = [[1, 1]] * 8
    assert are_noise(earlier, [[2, -14], [-2, 14]] * 4, 2)
    assert not are_noise(earlier, [[2, -14]] * 4, 2)
    assert not are_noise(earlier, [[2, -14]] * 9 + [[-2, 14]], 2)


def rate(stage, verdicts):
    """Rate the latest snake against old clips: for each True in favour of more apples, and for each False against."""
    stage.point("item:1")
    for is_right in verdicts:
        left, right = stage.screens[-1].pair
        press(stage, "left" if (left.tally.healthy > right.tally.healthy) == is_right else "right")


def after_contradictory_ratings():
    stage = boss_at("7")
    press(stage, "enter")
    rest(stage)
    rate(stage, [True, False, True, False])
    rate(stage, [False, True, False, True])
    return stage


def test_ignored_ratings_can_be_discarded():
    stage = after_contradictory_ratings()
    press(stage, "r")
    assert "ignores" not in words(stage)
    rate(stage, [True] * 4)
    assert "From 12 comparisons" in words(stage)


def test_the_model_ignores_contradictory_ratings_and_heeds_them_once_they_are_outnumbered():
    stage = after_contradictory_ratings()
    desk = stage.screens[-1]
    assert desk.design == desk.visit.survey.design
    assert "it ignores all 8" in words(stage)

    for _ in range(5):
        rate(stage, [True] * 4)
    assert desk.design["growth"] < desk.design["swallow"]
    assert "From 36 comparisons" in words(stage)
    assert "ignores" not in words(stage)


def test_the_pairs_on_show_differ_in_pills_more_than_random_clips_do():
    ratings = finish(Ratings.inherited(RATER, 4))
    clips = ratings.reels["latest"] = finish(ratings.film(finish(RATER.breed(ratings.design(), 4)).learner))
    shown = [sum(clip.tally.drug for clip in ratings.pair("latest", "old")) for _ in range(100)]
    assert np.mean(shown) > 1.15 * np.mean([clip.tally.drug for clip in clips])
