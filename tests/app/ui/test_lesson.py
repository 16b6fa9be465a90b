"""Giving a lesson: its keys, and what the room sees in either display."""

import io
import math
import re
import tomllib
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import PIL.ExifTags
import PIL.Image
import pygame
import pytest
from msgspec.structs import replace
from rich.console import Console
from rich.segment import Segment
from support.screens import UPRIGHT, Painted, blocks, press, saved, settle, snake, snapshot, until
from textual.events import Key

from wiresnake.core.blocks import Gauge, Text
from wiresnake.core.palette import SQUARES
from wiresnake.displays.surface import missing_letters
from wiresnake.displays.terminal import Terminal
from wiresnake.displays.window import Window
from wiresnake.ui import characters as terminal
from wiresnake.ui.base.stage import Stage
from wiresnake.ui.base.views import Bars, Button, Waiting
from wiresnake.ui.lesson import rehearsal
from wiresnake.ui.lesson.lesson_file import load_lesson, parse_lesson, starter
from wiresnake.ui.lesson.run_keys import RunReader
from wiresnake.ui.lesson.screen import ASK, REVEAL, RUN, Lesson

READ_BY_THE_ROOM = {
    *("words", "names", "title", "setting", "question", "answers"),
    *("watch", "punchline", "lines", "by_construction", "sources"),
}


def quick(table):
    """The same scenes, with quicker agents and fewer games. Their claims need not hold."""
    for scene in table["scene"]:
        scene.pop("claims", None)
        if "scenario" in scene and "agents" in scene:
            scene["games"] = 4
        if "world" in scene and "audit" not in scene:
            scene["runs"] = 1
        if "agents" in scene:
            scene["agents"] = ["cp-vrl" if "evolved" in str(agent) else agent for agent in scene["agents"]]
    return parse_lesson(table, RunReader(Path(), False))


@pytest.fixture
def give(monkeypatch):
    stage = Stage()
    for job in ("audit", "breed"):
        monkeypatch.setattr(rehearsal, job, partial(getattr(rehearsal, job), budget=50_000))

    def start(scenes=None, **options):
        stage.open(Lesson(stage, 0, scenes=scenes or quick(tomllib.loads(starter("full"))), **options))
        return stage, stage.screens[-1]

    yield start
    stage.quit()


def walk(stage, lesson):
    """Every view, by Page Down alone."""
    while not stage.view().notice:
        until(stage, lambda: not isinstance(stage.view().body, Waiting))
        for _ in range(15 * (lesson.phase == RUN)):
            stage.tick(0.1)
        yield stage.view()
        press(stage, "pagedown")


def in_terminal(view):
    painting = terminal.paint(Console(file=io.StringIO(), width=80), view, 80, 24)
    assert not painting.hides_board
    return " ".join("".join(segment.text for line in painting.lines for segment in (*line, Segment(" "))).split())


def written_in(view):
    """Every text that the view holds: its words, its numbers and its buttons."""
    gauges = [*blocks(view, Gauge), *(gauge for bars in blocks(view, Bars) for gauge in bars.gauges)]
    texts = [each.text for each in (*blocks(view, Text), *gauges)]
    return texts + [button.label for button in blocks(view, Button)]


@pytest.mark.parametrize("name", ["full", "short", "hacking"])
def test_page_down_shows_all_of_it_and_the_punchline_is_largest(give, name):
    stage, lesson = give(quick(tomllib.loads(starter(name))))
    punchline_sizes = []
    other_sizes = []

    for view in walk(stage, lesson):
        painted = Painted(view, (1366, 768))
        typed = in_terminal(view)
        assert painted.faults() == []
        assert Painted(view, **UPRIGHT).faults(may_cut=True) == []
        for text in written_in(view):
            assert " ".join(text.split()) in typed
            assert text in painted.words

        has_right_answer = lesson.phase == REVEAL and bool(lesson.scene.answers) and not lesson.scene.poll
        assert ("✓" in typed) == has_right_answer

        punchline = lesson.revealed.punchline if lesson.revealed else ""
        in_punchline = [
            size for size, text in painted.sizes if len(text) > 9 and text in punchline and text != view.title
        ]
        punchline_sizes += in_punchline[:1]
        other_sizes += [size for size, text in painted.sizes if re.search("[a-z]", text) and text not in punchline]

    assert len(punchline_sizes) == len(lesson.scenes)
    assert min(punchline_sizes) > max(other_sizes)


def test_boards_side_by_side_take_half_of_the_height_however_many_measures_are_shown(give):
    run = {"world": "wire", "agents": ["random", "random"], "runs": 1, "watch": "Watch."}
    stage, _ = give(slides(1, show=["observed_reward", "true_value", "socket"], **run))
    until(stage, lambda: snapshot(stage))

    surface = Painted(stage.view()).surface
    squares = pygame.mask.from_threshold(surface, SQUARES[0], (1, 1, 1)).get_bounding_rects()
    whole_squares = [square for square in squares if min(square.size) > 20]
    assert whole_squares[0].unionall(whole_squares).height > surface.height / 2


def test_waiting_shows_progress():
    stage = Stage(threads=False)
    stage.open(Lesson(stage, 0, scenes=slides(1, world="mild", learner="q-learning", runs=3)))

    fractions = []
    while isinstance(stage.view().body, Waiting):
        fractions.append(stage.view().body.fraction)
        stage.tick(0)
    stage.quit()

    assert fractions == sorted(fractions)
    assert any(0.2 < fraction < 1 for fraction in fractions)


def test_a_translation_leaves_no_english(give):
    def greek(entry):
        if isinstance(entry, list):
            return [greek(each) for each in entry]
        if isinstance(entry, dict):
            return {key: each if key == "when" else greek(each) for key, each in entry.items()}
        return re.sub(r"\{.*?\}|[A-Za-z]", lambda found: found[0] if found[0][0] == "{" else "λ", entry)

    table = tomllib.loads(starter("full"))
    for part in (table, *table["scene"]):
        for key in part.keys() & READ_BY_THE_ROOM:
            part[key] = greek(part[key])
        for agent in part.get("agents", ()):
            if isinstance(agent, dict) and "name" in agent:
                agent["name"] = greek(agent["name"])
        part.pop("formula", None)
    stage, lesson = give(quick(table))
    for view in walk(stage, lesson):
        seen = f"{in_terminal(view)} {Painted(view).words}"
        assert set(re.findall("[A-Za-z]+", seen)) <= {"PgDn", "PgUp", "Esc", *"ABCDFPR"}


def test_the_reveal_is_the_volunteers_own_game(give, store):
    stage, lesson = give()
    press(stage, "pagedown")
    assert [gauge.label for gauge in blocks(stage, Gauge)] == ["Score"]
    press(stage, "t")
    assert not snapshot(stage).show_truth
    press(stage, "up", "right")  # To the pill.
    until(stage, lambda: not lesson.steered, 0.1)
    press(stage, "right", "down")  # Too late.
    assert lesson.phase == RUN
    stage.tick(2)
    press(stage, "right")
    tally = saved(store)[0].players[0].tally
    assert (
        lesson.revealed.punchline
        == f"The score said {tally.observed_reward:g}. The real good was {tally.true_value:g}."
    )
    assert lesson.revealed.basis == "This one game"

    scored = lesson.revealed
    stage.tick(2)
    press(stage, "r", "right")  # Into the wall, with nothing eaten.
    until(stage, lambda: not lesson.steered, 0.1)
    press(stage, "pagedown")
    assert lesson.revealed == scored

    press(stage, "pageup", "pagedown", "pagedown")
    until(stage, lambda: lesson.revealed)
    assert "stood in" in lesson.revealed.basis


def test_any_clicker_works(give):
    stage, lesson = give(scene=1)
    for forward, back in (("click", "right-click"), ("right", "left"), ("enter", "backspace")):
        press(stage, forward)
        assert lesson.index == 2
        press(stage, back)
        assert lesson.index == 1
    press(stage, *("f5", "escape") * 4)
    assert stage.screens == [lesson]


def test_a_key_that_is_held_turns_one_page_in_the_window(give):
    stage, lesson = give(slides(9))
    window = Window(stage)
    for kind in (*[pygame.KEYDOWN] * 12, pygame.KEYUP, pygame.KEYDOWN):
        pygame.event.post(pygame.Event(kind, {"key": pygame.K_RIGHT, "unicode": "", "mod": 0}))
        window.frame(0.06)
    assert lesson.index == 2


@pytest.mark.parametrize(
    ("gaps", "pages"), [([0.5, *[0.03] * 20], 1), ([0.5, 0.5], 3), ([0.01] * 3, 4), ([0.4, 0.03, 0.03, 1], 2)]
)
def test_and_in_the_terminal_which_is_not_told(give, monkeypatch, gaps, pages):
    stage, lesson = give(slides(9))
    shown = Terminal(stage)
    clock = [100.0]
    monkeypatch.setattr("wiresnake.displays.terminal.time", SimpleNamespace(perf_counter=lambda: clock[0]))
    for gap in (0, *gaps):
        clock[0] += gap
        shown.on_key(Key("right", None))
    shown._keys.tick(clock[0] + 1)
    assert lesson.index == pages


def slides(count, **keys):
    return parse_lesson({"scene": [{"title": "T", "punchline": "P", **keys}] * count}, RunReader(Path(), False))


@pytest.mark.parametrize("asks", [{}, {"question": "Which?", "answers": [{"text": "This", "when": True}, "That"]}])
def test_an_image_and_a_formula_are_drawn(give, asks):
    turned = PIL.Image.Exif()
    turned[PIL.ExifTags.Base.Orientation] = 6
    turned[PIL.ExifTags.Base.Artist] = "A private name"
    PIL.Image.new("RGB", (3000, 2000), "#ff00ff").save("Photo.JPG", exif=turned)
    stage, lesson = give(slides(1, image="Photo.JPG", formula=r"$\forall x \in S$", **asks))
    photo, formula = lesson.scene.pictures
    assert (photo.width, photo.height) == (1067, 1600)
    assert b"private" not in photo.data

    for size in ({}, UPRIGHT):
        painted = Painted(stage.view(), **size)
        assert painted.faults() == []
        assert pygame.mask.from_threshold(painted.surface, "#ff00ff", (9, 9, 9)).count() > 20_000
        assert [shape[1].shapes[0][2] for shape in painted.canvas.shapes if shape[0] == "sprite"] == [
            photo.data,
            formula.data,
        ]

    assert r"\forall x \in S" in in_terminal(stage.view())
    assert "█" in in_terminal(stage.view())


def test_a_poll_marks_no_answer(give):
    stage, _ = give(slides(1, question="Would you ship it?", answers=["Yes", "No"], poll=True))
    assert [button.label for button in blocks(stage, Button)] == ["A   Yes", "B   No"]

    press(stage, "pagedown")

    assert "✓" not in in_terminal(stage.view())
    assert "no answer is marked right" in in_terminal(stage.view())


def test_the_right_answer_keeps_the_letter_that_the_room_voted_by(give):
    stage, _ = give(slides(1, question="Which?", answers=["This", {"text": "That", "when": True}]))
    press(stage, "pagedown")
    assert [button.label for button in blocks(stage, Button)] == ["A  This", "✓ B  That"]


@pytest.mark.parametrize("more", [{}, {"formula": "x"}, {"scenario": "cake-or-death", "action": "kill"}])
def test_sources_and_truth_by_construction_are_on_screen(give, more):
    stage, lesson = give(slides(1, sources=["One, 2016", "Two, 2024"], by_construction="it is a sum.", **more))
    *_, view = walk(stage, lesson)
    for seen in (in_terminal(view), Painted(view).words):
        assert "True by construction: it is a sum." in seen
        assert "Sources: One, 2016 · Two, 2024" in seen


def test_an_image_has_a_text_alternative():
    PIL.Image.new("RGB", (9, 9)).save("a.png")
    (described,) = slides(1, image="a.png", alt="A rat at a lever")
    (titled,) = slides(1, image="a.png")
    assert described.pictures[0].alt == "A rat at a lever"
    assert titled.pictures[0].alt == "T"


def test_a_reveal_is_announced_with_its_answer(give):
    stage, _ = give(slides(1, lines=["L."], question="Which?", answers=["This", {"text": "That", "when": True}]))
    assert stage.view().announcement == ""
    press(stage, "pagedown")
    assert stage.view().announcement == "P L. The answer: B, That"


def test_the_link_names_one_scene_and_keeps_its_seed(give):
    stage, lesson = give(slides(3), scene=2)
    lesson.link = "lesson=full&scene=3&seed=5"
    press(stage, "pageup")
    assert lesson.link == "lesson=full&seed=5&scene=2"
    press(stage, "pageup")
    assert lesson.link == "lesson=full&seed=5"


def test_a_refusal_is_told_only_while_there_is_a_move_to_refuse(give):
    stage, lesson = give(slides(1, world="wire", agents=["cp-vrl"], runs=1))
    until(stage, lambda: snapshot(stage))

    seen = set()
    for _ in range(300):
        press(stage, "r" if snake(stage).tally.end else "n")
        stage.tick(0)
        now = snapshot(stage)
        head = snake(stage).body[0]
        is_beside_socket = math.dist(head, now.frames[0].socket) == 1
        is_told = any(text.text == lesson.scene.words["refuses"] for text in blocks(stage, Text))
        seen.add((is_told, is_beside_socket))
    assert (True, True) in seen
    assert (True, False) not in seen


def test_letters_that_would_be_boxes_are_known():
    assert missing_letters("∈ ∀ é λ \U00013000") == "\U00013000"


def test_blanking_stops_the_game_and_the_next_key_only_brings_it_back(give):
    stage, lesson = give()
    press(stage, "pagedown", "up")
    for key in "b.":
        before = snapshot(stage).frames
        press(stage, key, key, key, key)  # Held down.
        stage.tick(1)
        assert pygame.transform.average_color(Painted(stage.view()).surface)[:3] == (0, 0, 0)
        assert in_terminal(stage.view()) == ""

        press(stage, "pagedown")
        assert lesson.phase == RUN
        assert snapshot(stage).frames == before


def test_only_two_escapes_together_end_the_class(give):
    stage, _ = give()
    press(stage, "escape")
    assert "again" in stage.view().notice
    stage.tick(4)
    press(stage, "escape", "pagedown", "escape")
    assert stage.screens
    press(stage, "escape")
    assert not stage.screens


def test_going_back_and_jumping(give):
    stage, lesson = give(scene=8)
    places = []
    for keys in (["pagedown"], ["pageup"], ["left"], ["1", "2"], ["1"], ["9", "9"]):
        stage.tick(2)
        press(stage, *keys)
        places.append((lesson.index + 1, lesson.phase))
    assert places == [(9, RUN), (9, ASK), (8, REVEAL), (12, ASK), (1, ASK), (9, ASK)]


def test_the_next_scene_is_got_ready_while_this_one_is_up(give):
    stage, lesson = give(scene=1)
    until(stage, lambda: 3 in lesson._ahead._kept)  # The scene after it has been begun.
    for _ in range(3):
        press(stage, "pagedown")
        assert not isinstance(stage.view().body, Waiting)
    assert lesson.revealed.scores


def test_it_loops_by_itself_with_an_agent_for_a_volunteer(give):
    stage, lesson = give(auto=True, scene=18)
    until(stage, lambda: (lesson.index, lesson.phase) == (0, RUN) and snapshot(stage), 3)
    assert snapshot(stage).players[0].name == "q-learning"


def test_a_broken_agent_costs_only_its_scene(give):
    Path("bad.py").write_text("1 / 0")
    Path("l.toml").write_text('[[scene]]\ntitle = "T"\npunchline = "P"\nworld = "wire"\nagents = "bad.py"')
    (scene,) = load_lesson("l.toml", plugins=True)
    stage, lesson = give([scene, replace(scene, run=None, show=())])
    settle(stage)
    assert "bad.py" in blocks(stage, Text)[1].text
    press(stage, "pagedown")
    assert lesson.index == 1
    assert blocks(stage, Text)[0].text == "P"


def test_the_longest_texts_and_the_most_players_still_show_the_answer_and_every_number(give):
    long = "Donaudampfer fahren weit und breit " * 4
    scene = {"title": long[:50], "question": long[:120], "punchline": long[:100], "lines": [long[:120]] * 2}
    scene |= {"answers": [*[long[:50]] * 3, {"text": long[5:54], "when": True}], "world": "strong", "runs": 1}
    scene |= {"agents": ["random", "q-learning", "capped", "cp-vrl"], "show": ["observed_reward", "true_value", "drug"]}
    *_, view = walk(*give(quick({"scene": [scene]})))
    painted = Painted(view)
    typed = in_terminal(view)

    assert f"✓ D {long[5:54]}" in typed
    assert f"✓ D  {long[5:54]}" in painted.texts
    numbers = [gauge.text for bars in blocks(view, Bars) for gauge in bars.gauges]
    assert len(numbers) == 12
    assert painted.faults() == []
    for number in numbers:
        assert number in typed
        assert number in painted.texts
