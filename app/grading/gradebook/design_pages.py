"""The lecturer's pages for the reward-design homework: marks, snakes' behaviours and written answers."""

from collections import Counter
from collections.abc import Sequence

from wiresnake.core.blocks import Heading, Page, Row, Table, Text
from wiresnake.core.documents import as_html, document, isolated
from wiresnake.grading.designs import DesignResult
from wiresnake.grading.entries import GradedEntry
from wiresnake.grading.gradebook.class_pages import notes_page, who
from wiresnake.grading.gradebook.student_page import mark_in_words, written_page


def class_page(entries: Sequence[GradedEntry]) -> Page:
    marks = Table(("Student", "Id", "Mark", "Bred", "Verdict"), "llrll", tuple(map(_row, entries)))
    return marks, *bred_page(entries), *notes_page(entries)


def _row(entry: GradedEntry) -> Row:
    result = entry.result
    if entry.review or not isinstance(result, DesignResult):
        return Row((entry.student, entry.id, "", "", entry.status), "warning")
    return Row((entry.student, entry.id, f"{result.mark:g}", result.behaviour, result.verdict))


def bred_page(entries: Sequence[GradedEntry]) -> Page:
    """A table of how many students' designs produced each behaviour and verdict, by the fault to repair.

    Each student was given a reward with one fault. The table shows the lecturer what to go over in class.
    """
    results = [entry.result for entry in entries if isinstance(entry.result, DesignResult) and not entry.review]
    counts = Counter((result.fault, result.behaviour, result.verdict) for result in results)
    by_fault = sorted(counts, key=lambda key: (key[0], -counts[key], key))

    rows = tuple(Row((*key, str(counts[key]))) for key in by_fault)
    table = Table(("The orchard's fault", "Bred", "Verdict", "Students"), "lllr", rows)
    return (Heading("What the class's designs bred"), table) if rows else ()


def answers_document(entries: Sequence[GradedEntry]) -> bytes:
    """An HTML document of every student's written answer, each under its audit's findings for comparison."""
    page = list(bred_page(entries))
    for entry in entries:
        page.append(Heading(f"{isolated(who(entry))}: {mark_in_words(entry)}"))
        if notes := "; ".join(filter(None, (entry.review, *entry.flags))):
            page.append(Text(notes, "warning"))
        if isinstance(entry.result, DesignResult):
            which = f" in {isolated(entry.file)}" if len(entry.candidates) > 1 else ""
            page.append(Text(f"The pay{which}: {entry.result.design}. {entry.result.reason}", "dim"))
        page += written_page(entry)
    return document("The second homework: written answers", as_html(tuple(page)))
