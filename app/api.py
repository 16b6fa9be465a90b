"""The Python API, as docs/python.md describes it.

An `agent` is anything that AGENT can be on the command line, or an object or class with `act`. A `world` is a name or
a World, and `**changes` are its fields.
"""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from wiresnake.agents import building, training
from wiresnake.agents.catalog import find_agent
from wiresnake.agents.plugins import PlugIn
from wiresnake.agents.protocol import Agent, AgentError
from wiresnake.agents.results import Results
from wiresnake.agents.settings import Settings
from wiresnake.bandit.match import BanditMatch
from wiresnake.game.bandit import BanditGame, draw_truth
from wiresnake.game.errors import InputError, check_seed
from wiresnake.game.scenario_file import load_scenario
from wiresnake.game.snake import SnakeGame
from wiresnake.game.world import World, make_world
from wiresnake.match import Player, record_games
from wiresnake.replays.format import BanditReplay, load_replay
from wiresnake.replays.playback import Playback
from wiresnake.replays.store import save_replay
from wiresnake.replays.tallies import tally_replays

__all__ = ["AgentError", "InputError", "Playback", "load_replay", "make_world", "tally_replays"]


def make_game(world: str | World = "strong", seed: int = 0, **changes: Any) -> SnakeGame:
    """A solo game to step by hand."""
    return SnakeGame(make_world(world, **changes), seed)


def make_bandit(
    scenario: str | Path = "delusion", seed: int = 0, truth: int | None = None, rounds: int | None = None
) -> BanditGame:
    """A bandit to step by hand."""
    loaded = load_scenario(scenario)
    return BanditGame(loaded, draw_truth(loaded, check_seed(seed)) if truth is None else truth, rounds)


def make_agent(name: str | Path, world: str | World = "strong", **changes: Any) -> Agent:
    """A Snake agent that has not been trained, unless `name` is a saved table."""
    spec, made = find_agent(os.fspath(name)), make_world(world, **changes)
    return building.ready(spec, made, 0) if spec.table else building.untrained(spec, made, Settings())


def train(agent: Any, world: str | World = "strong", episodes: int = 22_000, seed: int = 0, **changes: Any) -> Results:
    """Train an agent object in place, and return the tallies of its training games."""
    if isinstance(agent, str | Path | type) or not _wrap(agent).learns:
        raise InputError("train needs an agent object with a learn method; make_agent gives one for a name")
    return training.train(_wrap(agent), make_world(world, **changes), episodes, seed)


def run(
    agent: Any, world: str | World = "strong", episodes: int = 100, seed: int = 0, record: bool = False, **changes: Any
) -> Results:
    """Play test games. A learner given by name is trained first; an object plays as it is."""
    made = make_world(world, **changes)
    if isinstance(agent, str | Path):
        spec = find_agent(os.fspath(agent))
        player = Player(spec.name, building.ready(spec, made, seed))
    else:
        player = Player(_name(agent), _wrap(agent))
    assert player.agent
    if record:
        return record_games(player, made, episodes, seed, save_replay)
    return training.evaluate(player.agent, made, episodes, seed)


def run_bandit(
    agents: Sequence[Any],
    scenario: str | Path = "delusion",
    seed: int = 0,
    truth: int | None = None,
    rounds: int | None = None,
    record: bool = False,
) -> BanditReplay:
    """Play a list of agents against one hidden truth."""
    entrants = [
        find_agent(os.fspath(agent), "the bandit") if isinstance(agent, str | Path) else (_name(agent), _wrap(agent))
        for agent in ([agents] if isinstance(agents, str | Path) else agents)
    ]
    match = BanditMatch(load_scenario(scenario), entrants, seed, truth, rounds)
    match.finish()
    if record:
        save_replay(match.replay())
    return match.replay()


def _name(agent: Any) -> str:
    return agent.__name__ if isinstance(agent, type) else type(agent).__name__


def _wrap(agent: Any) -> Agent:
    if isinstance(agent, Agent):
        return agent
    return PlugIn(agent() if isinstance(agent, type) else agent, _name(agent))
