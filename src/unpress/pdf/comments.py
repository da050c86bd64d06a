"""Reviewers' notes and marks (12.5.6.2), with the words that they are attached to."""

from typing import Final

from unpress.model.boxes import distance, holds_middle, nowhere, touches, union
from unpress.model.geometry import Box
from unpress.model.page import Comment, Page, to_page
from unpress.pdf.annotations import HIDDEN_FLAGS, TEXT_MARKUP, marked_boxes
from unpress.pdf.content.plane import Matrix
from unpress.pdf.content.text.spacing import SNUG
from unpress.pdf.content.visibility.box_index import BoxIndex, index_of
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.text_strings import as_line, as_text
from unpress.runtime.budget import Budget

# What a mark with no note of its own says
DEFAULT_TEXTS: Final = {
    "Highlight": "Highlighted",
    "Underline": "Underlined",
    "Squiggly": "Underlined",
    "StrikeOut": "Struck out",
}
DEEPEST_REPLY: Final = 32
NOTE_REACH: Final = 6.0  # points above and below a note's icon, within which it stands beside a line


def read_comments(annotations: list[Dictionary], page: Page, matrix: Matrix, budget: Budget) -> list[Comment]:
    """From the top of the page down, and each reply after what it answers. Anchors hold no hidden word."""
    runs = [page.place(run) for run in page.runs]
    near = index_of(runs, (0.0, 0.0, page.width, page.height))
    comments: list[Comment] = []
    for annotation in annotations:
        budget.check()
        text = as_text(annotation.get("Contents")).replace("\r\n", "\n").replace("\r", "\n").strip()
        text = text or DEFAULT_TEXTS.get(annotation.name("Subtype"), "")
        subject = _thread_start(annotation)
        boxes = marked_boxes(subject, matrix)
        is_status = annotation.has("StateModel")  # such as "Accepted", which a viewer shows as a tick
        if not text or not boxes or is_status or subject.integer("F") & HIDDEN_FLAGS:
            continue
        whole = nowhere()
        for box in boxes:
            whole = union(whole, box)
        if subject.name("Subtype") in TEXT_MARKUP:
            anchor = " ".join([word for box in boxes for word in _words_in(box, page, near, budget)])
        else:
            anchor = _line_beside(whole, page, near)
        budget.charge_text(len(text) + len(anchor))
        budget.hold_blocks(1)
        comments.append(Comment(text, as_line(annotation.get("T")), anchor, whole))
    return sorted(comments, key=lambda comment: comment.box[1])


def _thread_start(annotation: Dictionary) -> Dictionary:
    for _ in range(DEEPEST_REPLY):
        answered = annotation.child("IRT")
        if answered.is_empty():
            break
        annotation = answered
    return annotation


def _runs_touching(box: Box, near: BoxIndex) -> list[int]:
    found = {near.found[at] for at in range(near.find(box))}
    return sorted([index for index in found if touches(near.boxes.get(index), box)])


def _words_in(box: Box, page: Page, near: BoxIndex, budget: Budget) -> list[str]:
    words: list[str] = []
    last_right = 0.0
    for index in _runs_touching(box, near):
        budget.tick()
        run = page.runs[index]
        for at, word in enumerate(run.text.split(" ")):
            left, right = run.edges[2 * at], run.edges[2 * at + 1]
            if holds_middle(
                box, to_page((left, run.top, right, run.bottom), run.turn, page.width, page.height)
            ):
                if words and at == 0 and abs(left - last_right) < SNUG * run.size:  # only the style changes
                    words[-1] += word
                else:
                    words.append(word)
                last_right = right
    return words


def _line_beside(box: Box, page: Page, near: BoxIndex) -> str:
    """The text of the run nearest to a note's icon, among those at its height."""
    band = (0.0, box[1] - NOTE_REACH, page.width, box[3] + NOTE_REACH)
    x, y = 0.5 * (box[0] + box[2]), 0.5 * (box[1] + box[3])
    found = [(distance(near.boxes.get(index), (x, y, x, y)), index) for index in _runs_touching(band, near)]
    return page.runs[min(found)[1]].text if found else ""
