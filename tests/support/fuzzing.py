"""Spoils files at random, and checks the messages that they earn."""

import json
import re
import tomllib
from contextlib import contextmanager
from pathlib import Path

from hypothesis import strategies as st

from wiresnake import InputError

EXTREMES = ("1e308", "nan", "inf", "-inf", "5e-324", "[" * 50 + "]" * 50, "[" * 5000, "1979-05-27")
odd = st.sampled_from(
    [0, 1, 2, -1, 5, 64, 65, 2**40, 2**70, 0.5, 1e308, True, "", "drug", "\0[/]", [], [0], {}, {"a": []}]
)


def spoil(node, data):
    """Replace or remove one value somewhere inside."""
    key = data.draw(st.sampled_from(list(node) if isinstance(node, dict) else range(len(node))))
    if isinstance(node[key], dict | list) and node[key] and data.draw(st.integers(0, 5)):
        spoil(node[key], data)
    elif data.draw(st.integers(0, 4)):
        node[key] = json.loads(json.dumps(data.draw(odd)))
    else:
        del node[key]


def check_message(error):
    assert 10 < len(str(error)) < 1000


def as_toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{json.dumps(key)} = {as_toml(item)}" for key, item in value.items()) + "}"
    return "[" + ", ".join(map(as_toml, value)) + "]" if isinstance(value, list) else json.dumps(value)


def at_random(sample, data, *within):
    """Write a sample, or the text of a TOML file, with one value spoiled. `within` leads to the part to spoil."""
    text = sample.read_text("utf-8") if isinstance(sample, Path) else sample
    is_json = text.startswith("{")
    node = document = (json if is_json else tomllib).loads(text)
    for key in within:
        node = node[key]
    spoil(node, data)
    if is_json:
        Path("spoiled.json").write_text(json.dumps(document))
        return "spoiled.json"
    lines = "\n".join(f"{key} = {as_toml(value)}" for key, value in document.items())
    extreme = data.draw(st.sampled_from(EXTREMES))  # What TOML can hold and JSON cannot stands in for `spoil`'s giants.
    Path("spoiled.toml").write_text(re.sub(rf"1e\+308|{2**40}|{2**70}", extreme, lines))
    return "spoiled.toml"


@contextmanager
def or_a_message():
    try:
        yield
    except InputError as error:
        check_message(error)
