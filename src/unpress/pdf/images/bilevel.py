"""CCITT fax and JBIG2 data (7.4.6, 7.4.7), which a confined PDFium decodes from a PDF of only that image."""

from typing import Final

from unpress.pdf.syntax.filters import decode
from unpress.pdf.syntax.objects import Dictionary
from unpress.pdf.syntax.store import Store
from unpress.runtime.processes.confinement import Confined, DecoderCrash

BILEVEL_CODECS: Final = ("CCITTFaxDecode", "JBIG2Decode")
FAX_NUMBERS: Final = ("K", "Columns", "Rows")
FAX_FLAGS: Final = ("EndOfLine", "EncodedByteAlign", "BlackIs1")
WRAPPER: Final = b"""%%PDF-1.7
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Count 1/Kids[3 0 R]>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 9 9]/Contents 4 0 R/Resources<</XObject<</I 5 0 R>>>>>> endobj
4 0 obj <</Length 5>> stream\n/I Do\nendstream endobj
5 0 obj <</Subtype/Image/Width %d/Height %d/BitsPerComponent 1/ColorSpace/DeviceGray/Filter/%b/DecodeParms<<%b>>
/Length %d>> stream\n%b\nendstream endobj
6 0 obj <</Length %d>> stream\n%b\nendstream endobj
trailer <</Root 1 0 R>>
"""


def decode_bilevel(
    data: bytes, codec: str, parameters: Dictionary, width: int, height: int, store: Store
) -> bytes:
    """One bit for each pixel, in rows of whole bytes. Empty if the data cannot be decoded."""
    shared = decode(parameters.child("JBIG2Globals"))
    settings = [f"/{key} {parameters.integer(key)}" for key in FAX_NUMBERS if parameters.has(key)]
    settings += [f"/{key} true" for key in FAX_FLAGS if parameters.flag(key)]
    settings += ["/JBIG2Globals 6 0 R"] if shared else []
    entries = "".join(settings).encode()
    file = WRAPPER % (width, height, codec.encode(), entries, len(data), data, len(shared), shared)
    if store.image_decoder is None:
        store.image_decoder = Confined(bytes, b"", store.budget.limits)
    try:
        return store.image_decoder.call(store.budget.check, _decode, file)
    except DecoderCrash:
        return b""


def _decode(_nothing: bytes, file: bytes) -> bytes:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(file) as document:
            pixels: bytes = next(document[0].get_objects()).get_bitmap().to_pil().convert("1").tobytes()
    except (pypdfium2.PdfiumError, StopIteration):
        return b""
    return pixels
