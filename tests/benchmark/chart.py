"""Draws each job's speed, relative to `onnx`, as an SVG image."""

import math
from html import escape

from tests.benchmark.results import SIDE_BY_SIDE, rounded

_COLOURS = {"orbuilder": "#1f6fd0", "protobuf-py": "#b4bac2"}
_WIDTH, _LEFT, _RIGHT, _TOP, _STEP, _BAR = 900, 360, 830, 78, 34, 12


def _text(x, y, text, style=""):
    return f'<text x="{x:.1f}" y="{y:.1f}" {style}>{escape(text)}</text>'


def _box(x, y, width, height, colour):
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{colour}"/>'


def _marker(x, y):
    return f'<path d="M{x:.1f} {y:.1f}l-5 -8h10z" fill="#d1490b"/>'


def draw(rows):
    rows = [row for row in rows if row.section == SIDE_BY_SIDE and row.is_time]
    speeds = [{n: r.figures["onnx"] / r.figures[n] for n in _COLOURS} for r in rows]
    targets = [
        r.target and (r.target if r.kind == "faster" else 1 / r.target) for r in rows
    ]
    every = [1, *filter(None, targets), *(s for each in speeds for s in each.values())]
    low, high = math.log10(min(every)) - 0.5, math.log10(max(every)) + 0.1
    bottom = _TOP + _STEP * len(rows)

    def x_of(speed):
        return _LEFT + (math.log10(speed) - low) / (high - low) * (_RIGHT - _LEFT)

    title = "Speed relative to onnx (log scale; right of 1× is faster)"
    parts = [
        f"<title>{title}</title>",
        _box(0, 0, _WIDTH, bottom + 30, "#fff"),
        _text(16, 26, title, 'font-size="15" font-weight="bold"'),
        _marker(246, 52),
        _text(258, 52, "target"),
    ]
    for at, (name, colour) in enumerate(_COLOURS.items()):
        parts += _box(16 + at * 105, 42, 12, 12, colour), _text(34 + at * 105, 52, name)
    for power in range(math.ceil(low), math.floor(high) + 1):
        x, colour = x_of(10**power), "#e4e7eb" if power else "#24292f"
        parts.append(_box(x - 0.5, _TOP - 8, 1, bottom - _TOP + 8, colour))
        parts.append(_text(x, bottom + 16, f"{10**power:,g}×", 'text-anchor="middle"'))
    for at, (row, target) in enumerate(zip(rows, targets, strict=True)):
        top = _TOP + at * _STEP
        label = f"{row.job} · {row.input}"
        parts.append(_text(_LEFT - 10, top + _BAR + 4, label, 'text-anchor="end"'))
        for place, (name, speed) in enumerate(speeds[at].items()):
            y, (left, right) = top + place * _BAR, sorted([x_of(1), x_of(speed)])
            parts.append(_box(left, y, right - left, _BAR - 1, _COLOURS[name]))
            x, anchor = (right + 4, "start") if speed >= 1 else (left - 4, "end")
            style = f'font-size="10" text-anchor="{anchor}"'
            parts.append(_text(x, y + _BAR - 2.5, f"{rounded(speed)}×", style))
        if target:
            parts.append(_marker(x_of(target), top + 1))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {bottom + 30}"'
        ' role="img" font-family="Helvetica, Arial, sans-serif" font-size="12"'
        ' fill="#24292f">\n' + "\n".join(parts) + "\n</svg>\n"
    )
