"""An uploaded picture: the firm's logo, or an exhibit."""

import io
import re
from typing import Any

from django import forms
from PIL import Image, ImageFile

MOST_BYTES = 2_000_000
# A small file can unpack to gigabytes, so these are checked before any pixel is decoded.
MOST_PIXELS, LONGEST_SIDE = 12_500_000, 10_000
MOST_PASSES = 50  # A JPEG's scans, or a PNG's packed notes. Editors write a dozen at most.
TOO_MANY_PIXELS = "That picture has too many pixels. Save a copy about 900 pixels wide."
NOT_A_PICTURE = "That is not a valid image. Choose a whole PNG or JPEG file."


def as_png(data: bytes, within: tuple[int, int]) -> bytes:
    """Encoded afresh, so that a PDF never embeds an uploaded file as it came."""
    passes = rb"iCCP|zTXt|iTXt" if data.startswith(b"\x89PNG") else rb"\xff\xda"
    if len(re.findall(passes, data)) > MOST_PASSES:
        raise forms.ValidationError("That file would take too long to read. Save it afresh.")
    ImageFile.LOAD_TRUNCATED_IMAGES = False  # Importing WeasyPrint turns it on for the process.
    png = io.BytesIO()
    try:
        image: Image.Image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG"])
        if image.width * image.height > MOST_PIXELS or max(image.size) > LONGEST_SIDE:
            raise forms.ValidationError(TOO_MANY_PIXELS)
        if image.mode == "I;16":  # Pillow cannot shrink 16-bit grey, and would clip it to white.
            image = image.point(lambda grey: grey / 256).convert("L")
        image.thumbnail(within)
        image.convert("RGBA").save(png, "PNG", optimize=True)
    except Image.DecompressionBombError:
        raise forms.ValidationError(TOO_MANY_PIXELS) from None
    except (OSError, SyntaxError, ValueError):
        raise forms.ValidationError(NOT_A_PICTURE) from None
    return png.getvalue()


class PictureField(forms.FileField):
    """Gives a PNG. It is no ImageField, which opens every format, and decodes an icon to see it."""

    widget = forms.FileInput({"accept": "image/png,image/jpeg"})

    def __init__(self, within: tuple[int, int], *, help_text: str = "", **kwargs: Any) -> None:
        limits = "A PNG or JPEG of up to 2 MB and 12 megapixels."
        super().__init__(help_text=f"{help_text} {limits}".strip(), **kwargs)
        self.within = within

    def clean(self, data: Any, initial: Any = None) -> bytes:
        if not (upload := super().clean(data)):
            return b""
        if upload.size > MOST_BYTES:
            raise forms.ValidationError("That file is larger than 2 MB.")
        return as_png(upload.read(), self.within)
