"""Whatever we break ourselves must come out as black breaks it."""

import random
import sys
from pathlib import Path

import black
import onnx
import pytest

from orbuilder.cli.main import main
from orbuilder.render import formatting
from orbuilder.render.wrapping import wrapped


def name(rng, longest=30):
    return "x" * rng.randint(1, longest)


def annotation(rng):
    forms = ["{}", "{}.Builder", "{} | {}", "_t.Sequence[{}]", "_t.Mapping[{}, {}]"]
    forms += ["{} | {}.Builder | None", "_t.Mapping[{}, {}] | None", "{}.{}"]
    forms += ["_t.Iterable[{} | _t.Mapping[str, {}]]", "{} | _t.Mapping[str, {}] | A"]
    longest = rng.choice([30, 30, 90])
    return rng.choice(forms).format(name(rng, longest), name(rng, longest))


def some(rng, draw):
    return [draw() for _ in range(rng.randrange(4))]


def method(rng):
    def parameter():
        default = rng.choice(["", "", " = _rt.ABSENT"])
        return f"{name(rng, 12)}: {annotation(rng)}{default}"

    listed = ", ".join(["self", *some(rng, parameter), *rng.choice([[], ["/"]])])
    return f"def {name(rng, 70)}({listed}) -> {annotation(rng)}:"


def oneof(rng):
    def pair():
        return f'tuple[_t.Literal["{name(rng, 70)}"], {name(rng, 50)}.{name(rng, 50)}]'

    return f"def {name(rng)}(self) -> {' | '.join([pair(), *some(rng, pair)])} | None:"


def header(rng):
    return f'class {name(rng)}({name(rng, 70)}, _rt.Builder["{name(rng, 50)}.A"]):'


def call(rng):
    arguments = ", ".join(["self", *some(rng, lambda: name(rng, 12))])
    start = rng.choice(["return ", ""])
    return f"{start}{name(rng, 80)}.{name(rng, 20)}({arguments})"


def assignment(rng):
    kind = rng.choice(["_rt.INT32", f"_rt.MessageType({name(rng, 40)}, {name(rng)})"])
    flags = rng.choice(["", ", packed=True", ', default="1.5"'])
    return f'{name(rng, 80)} = _rt.{name(rng, 20)}(7, "{name(rng)}", {kind}{flags})'


def keywords(rng):
    def keyword():
        kind = rng.choice(["{}", "_t.Iterable[{}]", "_t.Mapping[str, {}]"])
        return f"    {name(rng)}: {kind.format(name(rng, 80))} | None = _rt.ABSENT,\n"

    result = annotation(rng)
    return f"def replace(\n    self,\n    *,\n{keyword()}{keyword()}) -> {result}:"


def first_read(rng):
    return f"kept = _f_{name(rng, 30)}{'x' * 40}.first_read(self)"


def lookup(rng):
    return f"return {name(rng, 80)}.members[self._base.{name(rng, 70)}]"


def alias(rng):
    value = rng.choice([annotation(rng), name(rng, 90), f'"{name(rng, 90)}"'])
    return f"{name(rng, 70)}{rng.choice(['', ': _t.TypeAlias'])} = {value}"


def declaration(rng):
    return f"{name(rng, 70)}: _rt.Extension[{name(rng, 50)}, {annotation(rng)}]"


def table(rng):
    inner = f"_rt.MessageType({name(rng, 50)}, {name(rng, 50)})"
    items = [name(rng, 90), f'"{name(rng, 90)}"', f'_rt.Field(1, "a", {inner})']
    items.append(f'{name(rng, 80)} := _rt.Field(1, "{name(rng, 50)}", {inner})')
    listed = "".join(f"    {each},\n" for each in rng.sample(items, 2))
    return f"{name(rng, 80)} = _rt.Oneof(\n{listed})"


def import_line(rng):
    return f"from ..{name(rng, 70)} import {name(rng)}{rng.choice(['', ' as _a'])}"


DRAWS = [method, oneof, header, call, assignment, first_read, keywords]
DRAWS += [lookup, alias, declaration, table, import_line]


@pytest.mark.parametrize("draw", DRAWS)
def test_lines_are_broken_as_black_breaks_them(draw):
    rng, compared = random.Random(0), 0
    for _ in range(125):
        line, width = draw(rng) + "\n", rng.choice([72, 80, 88])
        ours = wrapped(line, width)
        if max(map(len, line.split("\n"))) > width and ours is not None:
            body = "    pass\n" if line.endswith(":\n") else ""
            mode = black.Mode(line_length=width)
            assert ours + body == black.format_str(line + body, mode=mode)
            compared += 1
    assert compared > 30


def test_no_line_of_onnx_is_left_for_black_whose_import_alone_is_slow(
    tmp_path, monkeypatch
):
    formatting._format_batch.cache_clear()
    monkeypatch.setitem(sys.modules, "black", None)
    schema = Path(onnx.__file__).with_name("onnx-ml.proto")
    assert main(["generate", str(schema), "-o", str(tmp_path)]) == 0
