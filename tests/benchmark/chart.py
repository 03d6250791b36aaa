"""Draws our time over `onnx`'s for each job and model, as an SVG image."""

import math
from html import escape

_COLOURS = "#1f6fd0", "#e08a1e", "#3a9a5c"
_WIDTH, _LEFT, _RIGHT, _TOP, _STEP, _BAR = 760, 220, 730, 78, 46, 12


def _text(x, y, text, style=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _box(x, y, width, height, colour):
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def draw(rows):
    jobs = list(dict.fromkeys(row.job for row in rows))
    models = list(dict.fromkeys(row.input for row in rows))
    powers = [0, *(math.log2(row.ratio) for row in rows)]
    low, high = math.ceil(min(powers)) - 1, math.floor(max(powers)) + 1
    bottom = _TOP + _STEP * len(jobs)

    def x_of(ratio):
        return _LEFT + (math.log2(ratio) - low) / (high - low) * (_RIGHT - _LEFT)

    title = "CPU time over onnx's (log scale; left of 1 is faster)"
    parts = [
        f"<title>{title}</title>",
        _box(0, 0, _WIDTH, bottom + 30, "#fff"),
        _text(16, 26, title, 'font-size="15" font-weight="bold"'),
    ]
    for at, model in enumerate(models):
        x = 16 + at * 105
        parts += _box(x, 42, 12, 12, _COLOURS[at]), _text(x + 18, 52, model)
    for power in range(low, high + 1):
        x, colour = x_of(2**power), "#e4e7eb" if power else "#24292f"
        parts.append(_box(x - 0.5, _TOP - 8, 1, bottom - _TOP + 8, colour))
        parts.append(_text(x, bottom + 16, f"{2**power:g}", 'text-anchor="middle"'))
    for at, job in enumerate(jobs):
        y = _TOP + at * _STEP + _BAR * len(models) / 2 + 4
        parts.append(_text(_LEFT - 10, y, job.replace("`", ""), 'text-anchor="end"'))
    for row in rows:
        place = models.index(row.input)
        y = _TOP + jobs.index(row.job) * _STEP + place * _BAR
        left, right = sorted([x_of(1), x_of(row.ratio)])
        parts.append(_box(left, y, right - left, _BAR - 1, _COLOURS[place]))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 30}"'
        ' role="img" font-family="Helvetica, Arial, sans-serif" font-size="12"'
        ' fill="#24292f">\n' + "\n".join(parts) + "\n</svg>\n"
    )
