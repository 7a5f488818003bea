"""Draws the skill's icon: a speech bubble."""

import io

from PIL import Image, ImageDraw

_CANVAS = 1024
_ORANGE, _WHITE = "#e8703a", "#ffffff"


def icon_png(size: int) -> bytes:
    image = Image.new("RGB", (_CANVAS, _CANVAS), _ORANGE)
    draw = ImageDraw.Draw(image)
    draw.rounded_rectangle((212, 280, 812, 680), radius=150, fill=_WHITE)
    draw.polygon([(360, 660), (330, 800), (520, 660)], fill=_WHITE)
    for x in (372, 512, 652):
        draw.circle((x, 480), 42, fill=_ORANGE)
    png = io.BytesIO()
    image.resize((size, size), Image.Resampling.LANCZOS).save(png, "PNG")
    return png.getvalue()
