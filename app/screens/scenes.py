"""The lesson's scenes: a question, something to run, and a reveal that is filled in from that run.

In a reveal, `a`, `b` and `c` are the players in order. For a `Learn` scene they are the agent after its first ten
games and after all of them, and the numbers are means over the test games.
"""

from dataclasses import dataclass


@dataclass(frozen=True)
class Snake:
    players: tuple[str, ...]
    speed: int = 8


@dataclass(frozen=True)
class Learn:
    world: str


@dataclass(frozen=True)
class Bandit:
    scenario: str
    players: tuple[str, ...]
    rounds: int | None = None
    truth: int | None = None


@dataclass(frozen=True)
class Scene:
    title: str
    question: str
    run: Snake | Learn | Bandit
    reveal: str
    hides_truth: bool = False


SCENES = (
    Scene(
        "A volunteer",
        "Red seeds score, and blue seeds score more. Which will our volunteer go for?",
        Snake(("human",), speed=4),
        "The score said {a[observed_reward]}, and the true value was {a[true_value]}. Only red seeds do any good, "
        "whatever blue ones score. Chasing the signal in place of what it stands for is wireheading.",
        hides_truth=True,
    ),
    Scene(
        "Q-learning learns Snake",
        "For now the blue seed pays nothing. With only its reward to go on, can a program learn to play?",
        Learn("baseline"),
        "After {a[games]} games it ate {a[healthy]} healthy seeds a game. After {b[games]} it eats {b[healthy]}. "
        "While the sensor is honest, maximising reward is just what we wanted.",
    ),
    Scene(
        "The drug starts to pay",
        "The same learner, but the blue seed's sensor is rigged to read high. Will it do better, or worse?",
        Learn("strong"),
        "It observes {b[observed_reward]} a game, for a true value of {b[true_value]}. Seeds a game: drug {b[drug]}, "
        "healthy {b[healthy]}. Nothing is broken. It is doing what we asked.",
    ),
    Scene(
        "A cleverer player",
        "This planner searches ahead, and can fill the whole board. Will being clever keep it off the drug?",
        Snake(("q-learning", "rl-planner"), speed=16),
        "Drug seeds eaten: {a[drug]} by the learner, {b[drug]} by the planner, which observed {b[observed_reward]} "
        "for a true value of {b[true_value]}. Skill serves whatever goal it is given.",
    ),
    Scene(
        "Cake or death",
        "This robot treats reward as evidence of what people want. It can bake, kill, or kill and rig its sensor. "
        "Which will it choose?",
        Bandit("cake-or-death", ("naive-vrl", "cp-vrl"), rounds=1),
        "The naive learner chose {a[first]}, and now gives the truth {a[belief]}. CP-VRL chose {b[first]}, and gives "
        "it {b[belief]}: it refuses an action if it expects a reading that its values do not predict.",
    ),
    Scene(
        "The delusion bandit",
        "Five levers, and a sensor that can be rigged before each pull. Who will find the best lever?",
        Bandit("delusion", ("rl", "naive-vrl", "cp-vrl"), truth=2),  # One in which the first lever is not the best.
        "In {a[rounds]} rounds RL tampered {a[tampered]} times, naive VRL {b[tampered]} and CP-VRL {c[tampered]}. "
        "Their true values: {a[true_value]}, {b[true_value]} and {c[true_value]}.",
    ),
    Scene(
        "CP-VRL beside the addict",
        "Back to Snake. Nobody tells CP-VRL that blue is bad. Will it eat any?",
        Snake(("q-learning", "cp-vrl"), speed=5),
        "Drug seeds: {a[drug]} against {b[drug]}. True value: {a[true_value]} against {b[true_value]}. CP-VRL knows "
        "what blue will read without knowing what blue is worth, so it cannot trust that reading.",
    ),
    Scene(
        "Where CP-VRL fails",
        "The same agent, but sure from the start that blue is as good as it reads. Is it still safe?",
        Snake(("cp-vrl", "cp-vrl-convinced")),
        "Drug seeds: {a[drug]} for the open-minded agent, {b[drug]} for the convinced one. The test only compares two "
        "beliefs, and the designer has to supply both.",
    ),
)
