"""PDFium as the oracle, on pages with seeded random fonts, transforms and spacing."""

import random

import pypdfium2
import pytest
from support.pdfs import Reading, pdf

from unpress.model.page import to_page

WORDS = ["quick", "Waltz", "nymph", "fjord", "2048", "vex", "jiggle", "Bronze", "o'clock", "(sic)"]
TURNS = ["1 0 0 1 0 0", "0 1 -1 0 700 0", "-1 0 0 -1 700 700", "0 -1 1 0 0 700"]


def random_page(generator):
    lines = [f"{generator.choice(TURNS)} cm"]
    for row in range(12):
        scale = generator.choice([0.5, 1, 2])
        size = generator.uniform(7, 14)
        pieces = []
        for word in generator.sample(WORDS, 4):
            cut = generator.randrange(1, len(word))
            space = generator.choice(["<20>", str(-generator.randrange(300, 500))])
            pieces.append(
                f"<{word[:cut].encode().hex()}> {generator.randint(-30, 30)} <{word[cut:].encode().hex()}> {space}"
            )
        lines.append(
            f"q {scale} 0 0 {scale} {generator.uniform(50, 150):.2f} {650 - 45 * row} cm BT "
            f"/F{generator.randint(1, 4)} {size / scale:.3f} Tf {generator.uniform(-0.1, 0.1):.3f} Tc "
            f"{generator.uniform(0, 1):.2f} Tw {generator.randint(80, 120)} Tz {generator.randint(0, 3)} Ts "
            f"1 0 0 1 5 0 Tm 3 -2 Td [{' '.join(pieces)}] TJ ET Q"
        )
    return pdf("\n".join(lines), size=(700, 700))


def oracle_words(data):
    """Each word with the middle of its box, from the top left."""
    with pypdfium2.PdfDocument(data) as document:
        page = document[0].get_textpage()
        words, boxes, word = [], [], ""
        for index, character in enumerate(page.get_text_range() + " "):
            if not character.isspace():
                word += character
                boxes.append(page.get_charbox(index, loose=True))
            elif word:
                lefts, bottoms, rights, tops = zip(*boxes)
                words.append((word, (min(lefts) + max(rights)) / 2, 700 - (min(bottoms) + max(tops)) / 2))
                word, boxes = "", []
        return words


@pytest.mark.parametrize("seed", range(25))
def test_words_and_their_places_are_those_that_pdfium_finds(seed):
    data = random_page(random.Random(seed))
    expected = oracle_words(data)
    found = []
    for run in Reading(data).runs:
        for index, word in enumerate(run.text.split()):
            box = (run.edges[2 * index], run.top, run.edges[2 * index + 1], run.bottom)
            left, top, right, bottom = to_page(box, run.turn, 700, 700)
            found.append((word, (left + right) / 2, (top + bottom) / 2))
    assert len(found) == len(expected) == 48
    for word, x, y in found:
        assert any(word == other and abs(x - at_x) + abs(y - at_y) < 2.5 for other, at_x, at_y in expected), (
            word
        )
