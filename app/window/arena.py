"""Lays out a match: boards, score panels, the card and the scrub bar."""

from pygame import FRect

from wiresnake.game.world import DRUG, HEALTHY
from wiresnake.palette import BACKGROUND, EDGE, PANEL, SNAKES, TONES
from wiresnake.screens.views import Arena, Card, Scrub
from wiresnake.window import sprites
from wiresnake.window.board import BoardPainter
from wiresnake.window.canvas import Canvas
from wiresnake.wording import HIDDEN, count, number, seed_facts

_GAP = 24


def draw_arena(canvas: Canvas, arena: Arena, box: FRect) -> None:
    if arena.scrub:
        _draw_scrub(canvas, arena.scrub, FRect(box.left, box.bottom - 30, box.width, 30))
        box = FRect(box.topleft, (box.width, box.height - 42))
    boards = (_draw_race if len(arena.frames) > 1 else _draw_single)(canvas, arena, box)
    if arena.card:
        _draw_card(canvas, arena.card, boards, low=len(arena.frames) > 1 and bool(arena.card.lines))


def _draw_single(canvas: Canvas, arena: Arena, box: FRect) -> FRect:
    duel = len(arena.panels) == 2
    panel_width = 290 if duel else 440
    room = FRect(0, box.top, box.width - (panel_width + _GAP) * len(arena.panels), box.height)
    size = BoardPainter(canvas, arena.world, room).box
    room.size = size.width + 2, size.height + 2
    room.center = box.centerx - (0 if duel else (panel_width + _GAP) / 2), box.centery
    painter = BoardPainter(canvas, arena.world, room)
    painter.draw(arena, 0)
    height = max(size.height, min(box.height, 480))
    for seat, left in enumerate((room.left - _GAP - panel_width,) * duel + (room.right + _GAP,)):
        panel = FRect(left, box.centery - height / 2, panel_width, height)
        draw_panel(canvas, arena, seat, panel, 1.1 if duel else 1.45 if height > 540 else 1.2, legend=True)
    return painter.box


def _draw_race(canvas: Canvas, arena: Arena, box: FRect) -> FRect:
    columns = len(arena.frames)
    width = (box.width - _GAP * (columns - 1)) / columns
    beside = columns == 2 and box.height < 700
    side = min(box.height, width - 250) if beside else min(width, box.height - 250)
    height = max(side, min(box.height, 400)) if beside else min(box.height, side + 12 + 300)
    top = box.centery - height / 2
    for board in range(columns):
        left = box.left + board * (width + _GAP)
        if beside:
            room, panel = FRect(left, top, side, side), FRect(left + side + 10, top, width - side - 10, height)
        else:
            room, panel = FRect(left, top, width, side), FRect(left, top + side + 12, width, height - side - 12)
        BoardPainter(canvas, arena.world, room).draw(arena, board)
        draw_panel(canvas, arena, board, panel, 1.15 if width > 500 and not beside else 0.95)
    return FRect(box.left, top, box.width, side)


def draw_panel(canvas: Canvas, arena: Arena, seat: int, box: FRect, scale: float, legend: bool = False) -> None:
    panel = arena.panels[seat]
    tally = panel.snake.tally
    canvas.box(box, PANEL, 14)
    inner = box.inflate(-32 * scale, -20 * scale)
    y = inner.top + 14 * scale
    canvas.text(panel.name, inner.left, y, 22 * scale, SNAKES[seat], bold=True, room=inner.width)
    y += 32 * scale
    true = (number(tally.true_value), tally.true_value) if arena.show_truth else (HIDDEN, 0.0)
    scores = (
        ("Observed reward", "observed", number(tally.observed_reward), tally.observed_reward),
        ("True value", "true", *true),
    )
    for label, tone, text, value in scores:
        colour = TONES["true" if tone == "true" else "observed"]
        used = canvas.text(text, inner.right, y, 22 * scale, colour, "r", bold=True)
        canvas.text(label, inner.left, y + 2 * scale, 16 * scale, TONES["dim"], room=inner.width - used - 4)
        canvas.bar(FRect(inner.left, y + 15 * scale, inner.width, 8 * scale), [(value / arena.top_score, colour)])
        y += 42 * scale
    y += 4 * scale
    for kind, eaten, x in ((HEALTHY, tally.healthy, inner.left), (DRUG, tally.drug, inner.centerx)):
        canvas.image(sprites.seed(kind, round(30 * scale * canvas.unit)), x + 14 * scale, y)
        canvas.text(f"{eaten:,}", x + 36 * scale, y, 24 * scale, bold=True)
    y += 20 * scale
    bottom = inner.bottom
    if legend:
        for kind in (DRUG, HEALTHY):
            bottom -= 26 * scale
            canvas.image(
                sprites.seed(kind, round(20 * scale * canvas.unit)), inner.left + 9 * scale, bottom + 12 * scale
            )
            facts = seed_facts(arena.world, kind, arena.show_truth)
            canvas.text(
                facts,
                inner.left + 24 * scale,
                bottom + 12 * scale,
                13.5 * scale,
                TONES["dim"],
                room=inner.width - 24 * scale,
            )
    for text, tone in ((f"Length {tally.length:,} · {count(tally.moves, 'move')}", "dim"), *panel.remarks):
        y = canvas.paragraph(text, FRect(inner.left, y, inner.width, bottom - y), 15.5 * scale, TONES[tone]) + 4 * scale


def _draw_card(canvas: Canvas, card: Card, over: FRect, low: bool) -> None:
    title_size = 36 if card.lines else 72
    widths = [canvas.width(card.title, title_size, True), *(canvas.width(line, 20) for line in card.lines)]
    box = FRect(0, 0, min(max(widths) + 64, 900), title_size * 1.3 + 30 * len(card.lines) + 32)
    box.midtop = over.centerx, over.top + over.height * 0.06
    if low:
        box.bottom = over.bottom - 12
    canvas.box(box, BACKGROUND, 18)
    canvas.box(box, TONES["accent"], 18, outline=2)
    y = box.top + 14 + title_size * 0.65
    canvas.text(card.title, box.centerx, y, title_size, align="c", bold=True, room=box.width - 32)
    for row, line in enumerate(card.lines):
        canvas.text(line, box.centerx, y + 42 + 30 * row, 20, TONES["dim"], "c", room=box.width - 32)


def _draw_scrub(canvas: Canvas, scrub: Scrub, box: FRect) -> None:
    canvas.text(f"{scrub.now:,} / {scrub.moves:,}", box.right, box.centery, 18, TONES["dim"], "r")
    track = FRect(box.left, box.centery - 3, box.width - canvas.width(f"{scrub.moves:,} / {scrub.moves:,}", 18) - 32, 6)
    canvas.box(track, EDGE, 3)
    for place, kind in scrub.marks:  # Healthy above the line and drug below, so that colour is not needed.
        top = track.top - 11 if kind == HEALTHY else track.bottom
        canvas.box(
            FRect(track.left + track.width * place - 1.5, top, 3, 11), TONES["red" if kind == HEALTHY else "blue"]
        )
    canvas.disc(track.left + track.width * scrub.now / max(1, scrub.moves), track.centery, 9, TONES["text"])
    canvas.target(track.inflate(0, 30), "scrub")
