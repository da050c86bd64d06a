"""A plain PDF of many pages, and a way to run the command."""

import io
import os
import subprocess
import sys
from pathlib import Path

from reportlab.pdfgen.canvas import Canvas

ROOT = Path(__file__).parents[2]
SAMPLE = ROOT / "examples/sample.pdf"
SUBJECTS = "apples barley cherries damsons elder fennel garlic hops".split()


def book(pages, lines=6):
    """Each page has a running header, a numbered heading, a paragraph about its own subject, and a page number."""
    file = io.BytesIO()
    canvas = Canvas(file, invariant=True)
    for number in range(1, pages + 1):
        subject = SUBJECTS[(number - 1) % len(SUBJECTS)]
        canvas.setFont("Helvetica", 8)
        canvas.drawString(72, 810, "The Grower's Handbook")
        canvas.drawString(300, 30, str(number))
        canvas.setFont("Helvetica-Bold", 16)
        canvas.drawString(72, 740, f"{number} Growing {subject}")
        canvas.setFont("Times-Roman", 11)
        for line in range(lines):
            words = " ".join(SUBJECTS[(number + line * step) % len(SUBJECTS)][::-1] for step in range(8))
            canvas.drawString(72, 710 - 14 * line, f"Text on {subject}, line {line}: {words} and so on")
        canvas.drawString(72, 710 - 14 * lines, "to the end.")
        canvas.showPage()
    canvas.save()
    return file.getvalue()


def command(*arguments, env=None, **options):
    words = [sys.executable, "-m", "unpress", *map(str, arguments)]
    return subprocess.run(
        words, capture_output=True, env={**os.environ, **(env or {})}, timeout=120, **options
    )
