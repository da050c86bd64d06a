"""Tells ink from paper, in a scan of any tint and lighting."""

from typing import Final

from PIL import ImageChops, ImageFilter, ImageOps, ImageStat
from PIL.Image import Image, Resampling

INK_CONTRAST: Final = 40  # grey levels below the paper; print that shows through from the back has less
DARK: Final = 100  # paper darker than this is a panel or a screen, with light text on it
SHADOW: Final = 40  # grey levels by which the paper may vary before it is evened out
EDGE: Final = 0.03  # of each side, where a scan shows the sheet's edge

# The sides, in pixels, of the squares whose mean is taken when the paper's tone is estimated.
FINE_CELL: Final = 16
COARSE_CELL: Final = 48


def dark_on_light(image: Image) -> Image:
    """The image with dark text on evenly lit paper, since Tesseract applies one threshold to a whole page."""
    if ImageStat.Stat(image).median[0] < DARK:
        image = ImageOps.invert(image)
    paper = _paper_of(image, COARSE_CELL)
    tones = [tone for tone, count in enumerate(paper.histogram()) if count and tone >= DARK]
    if not tones or tones[-1] - tones[0] < SHADOW:
        return image
    shade = paper.point(lambda tone: 255 - tone if tone >= DARK else 0)
    return ImageChops.add(image, shade.resize(image.size, Resampling.BILINEAR))


def ink_of(image: Image) -> Image:
    """A mask that is 255 wherever the image is clearly darker than the paper around."""
    paper = _paper_of(image, FINE_CELL).resize(image.size, Resampling.BILINEAR)
    return ImageChops.subtract(paper, image).point(lambda depth: 255 if depth > INK_CONTRAST else 0)


def ink_share(ink: Image) -> float:
    """How much of the page is inked, away from its edges."""
    across, down = int(EDGE * ink.width), int(EDGE * ink.height)
    inner = ink.crop((across, down, ink.width - across, ink.height - down))
    return inner.histogram()[255] / (inner.width * inner.height)


def _paper_of(image: Image, cell: int) -> Image:
    return image.reduce(cell).filter(ImageFilter.MaxFilter(5))
