"""PDFium is not thread-safe, so every use of it holds this lock."""

import threading
from typing import Final

PDFIUM_LOCK: Final = threading.Lock()
