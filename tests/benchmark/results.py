"""A measured row, and the Markdown tables that show rows."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field


def rounded(number, digits=3):
    """So many significant digits, without an exponent."""
    if not 0 < number < math.inf:
        return f"{number:g}"
    number = float(f"{number:.{digits}g}")
    return f"{number:,.{max(digits - 1 - math.floor(math.log10(number)), 0)}f}"


def seconds(value):
    unit, scale = ("s", 1) if value >= 1 else ("ms", 1e3)
    if value < 1e-3:
        unit, scale = "µs", 1e6
    return f"{rounded(value * scale)} {unit}"


def megabytes(size):
    # A process can end a job smaller than it began.
    return f"{max(size, 0) / 1e6:,.1f} MB"


@dataclass(frozen=True)
class Row:
    table: str
    job: str
    input: str
    ratio: float
    """Less is better."""
    figures: dict = field(default_factory=dict)
    """Seconds or bytes, by the title of the column."""
    unit: Callable = seconds
    limit: float | None = None
    """A higher ratio is a regression, which the command reports."""
    peer: float | None = None
    """protobuf-py's ratio to the same baseline."""


def tenfold(table, job, input, small, large, unit=seconds, limit=12):
    """A row for our own cost at a tenth of the input, and at the whole of it."""
    ratio = large / small if small > 0 else math.inf
    return Row(
        table, job, input, ratio, {"A tenth": small, "Whole": large}, unit, limit
    )


def markdown(header, lines):
    lines = [header, ["---"] * len(header), *lines]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def _ratio(row):
    own = rounded(row.ratio, 2) if row.ratio > 0 else "0"
    return own if row.peer is None else f"{own} ({rounded(row.peer, 2)})"


def _table(rows):
    if rows[0].figures:
        header = ["Job", "Input", *rows[0].figures, "Ratio"]
        lines = [
            [row.job, row.input, *map(row.unit, row.figures.values()), _ratio(row)]
            for row in rows
        ]
        if len({row.input for row in rows}) == 1:
            for line in header, *lines:
                del line[1]
        return markdown(header, lines)
    cells = {(row.job, row.input): _ratio(row) for row in rows}
    jobs, inputs = (dict.fromkeys(each) for each in zip(*cells, strict=True))
    lines = ([job, *(cells.get((job, i), "n/a") for i in inputs)] for job in jobs)
    return markdown(["Job", *inputs], lines)


def tables(rows):
    """Each table by name.

    Rows that are only a ratio get a column for each input. Other rows name their input,
    unless all have the same.
    """
    names = dict.fromkeys(row.table for row in rows)
    return {name: _table([row for row in rows if row.table == name]) for name in names}


_MESSAGE_HEADLINES = {
    "From JSON": "Parse JSON",
    "To JSON": "Write JSON",
    "Parse and write": "Parse bytes and write them again",
    "Parse and read": "Parse bytes and read every field",
    "Make and write": "Make a message by keywords, and write it",
    "Parse, edit a child, write": "Parse bytes, edit a child and write them",
}

_MODEL_HEADLINES = {
    "Load mapped": "Open a model, leaving its weights on disk",
    "Load": "Load a model",
    "Load, rename, save": "Load a model, rename a node and save it",
    "Read once": "Read the whole graph once",
    "Read five times": "Read it five times",
    "Build": "Build the graph and write it",
    "`transform`": "Change one node in a hundred, and write the graph",
    "Edit every node": "Edit every node, and write the graph",
}


def _retitled(table, titles, rows):
    return [
        Row(table, title, row.input, row.ratio)
        for job, title in titles.items()
        for row in rows
        if row.job == job
    ]


def headlines(rows):
    """The README's tables: wins and losses on real messages, models and a schema."""
    real = {row.input for row in rows if row.table == "graphs"}
    models = [row for row in rows if row.input in real]
    large = [row for row in rows if row.table == "schema" and row.limit is not None]
    return tables(
        _retitled("messages", _MESSAGE_HEADLINES, rows)
        + _retitled("headline", _MODEL_HEADLINES, models)
        + _retitled("large", {row.job: row.job for row in large}, large)
    )


def regressions(rows):
    return [
        f"{row.job}, {row.input}: {rounded(row.ratio)} is over the limit of {row.limit}"
        for row in rows
        if row.limit is not None and row.ratio > row.limit
    ]
