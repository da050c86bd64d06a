"""Inputs for the OCR and vision tests: drawn pages, scans of them, and a loopback model service."""

import io
import json
import shutil
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pypdfium2
import pytest
from PIL import Image
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

needs_tesseract = pytest.mark.skipif(shutil.which("tesseract") is None, reason="Tesseract is not installed")

WIDTH, HEIGHT = 288, 216
SENTENCES = [
    "The harbour was quiet that morning, and",
    "the boats lay still along the northern wall",
    "while gulls circled above the old market.",
]
PARAGRAPH = " ".join(SENTENCES)


def pdf_of(*pages, size=(WIDTH, HEIGHT), **settings):
    """Each page is a function that draws on a ReportLab canvas."""
    written = io.BytesIO()
    canvas = Canvas(written, size, **settings)
    for draw in pages:
        draw(canvas)
        canvas.showPage()
    canvas.save()
    return written.getvalue()


def writing(lines=SENTENCES, left=30, top=70, size=11, font="Helvetica", mode=0):
    def draw(canvas):
        text = canvas.beginText(left, HEIGHT - top)
        text.setFont(font, size, 1.25 * size)
        text.setTextRenderMode(mode)
        text.textLines(lines)
        canvas.drawText(text)

    return draw


def together(*parts):
    return lambda canvas: [draw(canvas) for draw in parts]


def image_of(draw, dpi=200):
    return pypdfium2.PdfDocument(pdf_of(draw))[0].render(dpi / 72, grayscale=True).to_pil().convert("L")


def showing(image, box=(0, 0, WIDTH, HEIGHT)):
    return lambda canvas: canvas.drawImage(ImageReader(image), *box)


def scanned(draw=None):
    """A page that holds nothing but a picture of another."""
    return showing(image_of(draw or writing()))


def tilted(image, degrees):
    return image.rotate(degrees, Image.Resampling.BICUBIC, fillcolor=255)


def file_of(image, format="PNG", **settings):
    written = io.BytesIO()
    image.save(written, format, **{"dpi": (200, 200), **settings})
    return written.getvalue()


def codes(document):
    return [(warning.code, warning.page) for warning in document.warnings]


def paragraph(text=PARAGRAPH, bbox=(30, 110, 250, 160)):
    return {"type": "paragraph", "text": text, "bbox": list(bbox)}


class Answering:
    """A caller's own backend, which answers every page with the same elements."""

    def __init__(self, *elements):
        self.elements = list(elements)
        self.requests = []

    def answer(self, request):
        self.requests.append(request)
        return {"elements": self.elements}


def message(text, stop="end_turn"):
    """A response of Anthropic's Messages API, which Bedrock's InvokeModel passes on."""
    return {
        "id": "msg_1",
        "type": "message",
        "role": "assistant",
        "model": "any",
        "content": [{"type": "text", "text": text}],
        "stop_reason": stop,
        "usage": {"input_tokens": 1, "output_tokens": 1},
    }


def completion(text, stop="stop"):
    choice = {"index": 0, "finish_reason": stop, "message": {"role": "assistant", "content": text}}
    return {"id": "chat-1", "object": "chat.completion", "created": 0, "model": "any", "choices": [choice]}


@contextmanager
def service(*replies):
    """A loopback server. Each reply is a status and a body, or None for silence; the last one repeats."""
    calls = []
    over = threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            calls.append((self.path, self.headers, body))
            reply = replies[min(len(calls), len(replies)) - 1]
            if reply is None:
                over.wait()
                return
            encoded = json.dumps(reply[1]).encode()
            self.send_response(reply[0])
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(encoded)))
            self.send_header("Retry-After-Ms", "1")
            self.end_headers()
            self.wfile.write(encoded)

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", calls
        finally:
            over.set()
            server.shutdown()
