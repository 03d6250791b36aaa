import itertools
import random
import re

import onnx

from tests.site.reading import build_site
from tests.support.bindings import write_files


def diagrams_on(page):
    """The size, the boxes and the arrows of each picture."""
    pictures = r'<svg role="group".*? width="(\d+)" height="(\d+)"(.*?)</svg>'
    box = r'label="([^"]*)" data-box.*?x="(\d+)" y="(\d+)" width="(\d+)" height="(\d+)"'
    arrow = r'data-from="(\d+)" data-to="(\d+)" d="([^"]*)"'
    for width, height, body in re.findall(pictures, page, re.S):
        boxes = [(name, *map(int, place)) for name, *place in re.findall(box, body)]
        arrows = [
            (boxes[int(a)], boxes[int(b)], d) for a, b, d in re.findall(arrow, body)
        ]
        yield int(width), int(height), boxes, arrows


def pairs_on(page):
    diagrams = diagrams_on(page)
    return sorted((a[0], b[0]) for *_, arrows in diagrams for a, b, _ in arrows)


def touches(box, point, slack=1):
    _, x, y, width, height = box
    within = x - slack <= point[0] <= x + width + slack
    return within and y - slack <= point[1] <= y + height + slack


def assert_legible(page):
    for width, height, boxes, arrows in diagrams_on(page):
        for _, x, y, w, h in boxes:
            assert x + w <= width and y + h <= height
        for (_, x, y, w, h), (_, x2, y2, w2, h2) in itertools.combinations(boxes, 2):
            assert x + w < x2 or x2 + w2 < x or y + h < y2 or y2 + h2 < y
        for source, target, path in arrows:
            if source != target:
                points = [tuple(map(int, p)) for p in re.findall(r"(\d+),(\d+)", path)]
                assert touches(source, points[0]) and touches(target, points[-1])
                for box, point in itertools.product(boxes, points[1:-1]):
                    assert not touches(box, point, slack=0)


def test_the_arrows_are_the_message_fields_of_onnx(shipped):
    pending = list(onnx.ModelProto.DESCRIPTOR.file.message_types_by_name.values())
    expected = set()
    for message in pending:
        pending += message.nested_types
        held = filter(None, (field.message_type for field in message.fields))
        expected |= {(message.full_name[5:], each.full_name[5:]) for each in held}
    assert pairs_on(shipped.pages["OnnxMl/index.html"]) == sorted(expected)


def test_an_extension_has_an_arrow_from_the_message_that_it_extends(tmp_path):
    files = {
        "base.proto": 'syntax = "proto2"; message Base { extensions 1 to 9; }',
        "only.proto": 'syntax = "proto2"; import "base.proto";'
        " extend Base { optional Base inner = 3; }",
        "more.proto": """syntax = "proto2"; import "base.proto";
            message Box { optional Lid lid = 1; extensions 2 to 9; }
            message Lid { extend Base { repeated Box boxes = 1; } }
            extend Box { optional Lid spare = 2; optional int32 size = 3; }""",
    }
    site = build_site(tmp_path, write_files(tmp_path / "in", files))
    page = site.pages["More/index.html"]
    assert pairs_on(page) == [("Base", "Box"), ("Box", "Lid")]
    assert page.count('class="arrow extension"') == 1
    assert "Box: lid, the extension spare" in page
    assert len(pairs_on(site.pages["Only/index.html"])) == 1
    assert_legible(page)
    assert site.broken_links() == []


def test_onnx_is_one_picture_that_fits_a_desktop_page(shipped):
    [(width, *_)] = diagrams_on(shipped.pages["Onnx/index.html"])
    assert width <= 1184


def test_no_shipped_box_or_arrow_overlaps_a_box(shipped):
    for (_, name), path in shipped.class_pages().items():
        if not name:
            assert_legible(shipped.pages[path])


def test_a_large_schema_is_drawn_in_parts_that_lose_nothing(tmp_path):
    chance = random.Random(0)
    held = {f"M{n}": {f"M{chance.randrange(120)}" for _ in "ab"} for n in range(120)}
    held |= {"Hub": {f"M{n}" for n in range(90)}, "Alone": set(), "Loop": {"Loop"}}
    schema = 'syntax = "proto3";'
    for name, kinds in held.items():
        fields = (f"{kind} f{n} = {n};" for n, kind in enumerate(sorted(kinds), 1))
        schema += f"message {name} {{ {' '.join(fields)} }}\n"
    site = build_site(tmp_path, write_files(tmp_path / "in", {"big.proto": schema}))
    page = site.pages["Big/index.html"]
    drawn = [boxes for _, _, boxes, _ in diagrams_on(page)]
    assert max(map(len, drawn)) <= 40
    assert "too large for one picture" in page
    assert {box[0] for boxes in drawn for box in boxes} == set(held)
    assert pairs_on(page) == sorted((a, b) for a in held for b in held[a])
    assert_legible(page)
