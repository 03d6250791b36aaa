"""A measured row, and the Markdown tables that show rows."""

import math
from dataclasses import dataclass

SIDE_BY_SIDE = "Beside `onnx` and protobuf-py"
GENERATION = "Generating bindings"
SCALING = "Ten times the input"

_PHRASES = {
    "faster": "{}× as fast",
    "time": "{}× the time",
    "file": "{}× the file",
    "memory": "{}× the memory",
}


@dataclass(frozen=True)
class Row:
    section: str
    job: str
    input: str
    figures: dict
    """Seconds or bytes, by the title of the column."""
    kind: str
    """What `ratio` is: a key of `_PHRASES`. Only for `faster` is more better."""
    ratio: float
    target: float | None = None

    @property
    def is_time(self):
        return self.kind in ("faster", "time")

    @property
    def met(self):
        if self.kind == "faster":
            return self.ratio >= self.target
        return self.ratio <= self.target


def rounded(number):
    """Three significant digits, without an exponent."""
    if not 0 < number < math.inf:
        return f"{number:g}"
    places = 2 - math.floor(math.log10(number))
    return f"{round(number, places):,.{min(max(places, 0), 3)}f}"


def seconds(value):
    unit, scale = ("s", 1) if value >= 1 else ("ms", 1e3)
    if value < 1e-3:
        unit, scale = "µs", 1e6
    return f"{rounded(value * scale)} {unit}"


def markdown(header, lines):
    lines = [header, ["---"] * len(header), *lines]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _cells(row):
    show = seconds if row.is_time else lambda size: f"{rounded(size / 1e6)} MB"
    phrase = _PHRASES[row.kind].format
    verdict = ["", ""]
    if row.target is not None:
        bound = "≥" if row.kind == "faster" else "≤"
        verdict = [f"{bound} {row.target:,g}×", "yes" if row.met else "**no**"]
    figures = map(show, row.figures.values())
    return [row.job, row.input, *figures, phrase(rounded(row.ratio)), *verdict]


def tables(rows):
    parts = []
    for section in SIDE_BY_SIDE, GENERATION, SCALING:
        if members := [row for row in rows if row.section == section]:
            header = ["Job", "Input", *members[0].figures, "Ratio", "Target", "Met"]
            parts.append(f"### {section}\n\n{markdown(header, map(_cells, members))}")
    return "\n".join(parts)
