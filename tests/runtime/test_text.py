"""The text format, with `protoc --encode` as the judge."""

import subprocess
import sys

import pytest

from tests.support.bindings import FIXTURES
from tests.support.command import GENERATOR_PYTHON

SPELLINGS = [
    "count: - 5",
    "count: -\n5",
    "count: - # minus\n 0x1F serial: 017",
    "sizes: [- 1, -2, - 017]",
    "ratio: - .5f",
    "ratio: - inf",
    "ratio: - 3.4028235e38",
    "open: 0x1",
    "open: 00",
    "open: 01;",
    "shade: 02 shades: [0x4, 04, LIGHT]",
    r'data: "\X41\x4\777\400\1234"',
    r'label: "\\X\u00e9\U0001F600\u005cn\1\u0031"',
]


NOTE = "[type.googleapis.com/three.Note] {}"
REFUSED = [
    r'label: "C:\data\new"',
    r'data: "\8"',
    r'label: "\N{DASH}"',
    r'label: "\é"',
    'label: "\0"',
    "ratio: inff",
    "ratio: 1ff",
    "count: ١",
    "count: 1\xa0open: true",
    "count: 1\x1f",
    "serial: -0",
    "shade: 0x100000002",
    "shade: 4294967298",
    "shade: -99999999999999999999999",
    "count: 1 count: 2",
    "sizes []",
    'label: "a',
    f"detail {{ {NOTE} {NOTE} }}",
    f'detail {{ type_url: "x/y" {NOTE} }}',
    f'detail {{ value: "x" {NOTE} }}',
]


def encoded_by_protoc(file, name, text):
    python = GENERATOR_PYTHON or sys.executable
    command = [python, "-m", "grpc_tools.protoc", "-I.", f"--encode={name}", file]
    return subprocess.check_output(
        command, input=text.encode(), cwd=FIXTURES / "runtime"
    )


@pytest.fixture(scope="module")
def expected(Box):
    text = "".join(f"boxes {{ {each} }}" for each in SPELLINGS)
    boxes = Box.parseFrom(encoded_by_protoc("two.proto", "two.Box", text)).boxes
    return dict(zip(SPELLINGS, boxes, strict=True))


@pytest.mark.parametrize("text", SPELLINGS)
def test_text_means_what_it_means_to_protoc(Box, expected, text):
    assert Box.parseText(text) == expected[text]


@pytest.mark.parametrize("text", REFUSED)
def test_what_protoc_refuses_is_refused(package, Box, text):
    cls = package.Three.Envelope if text.startswith("detail") else Box
    descriptor = cls.getDescriptor()
    with pytest.raises(subprocess.CalledProcessError):
        encoded_by_protoc(descriptor.file.name, descriptor.full_name, text)
    for lax in False, True:
        with pytest.raises(package.InvalidProtocolBufferException, match=r": 1:\d+ "):
            cls.parseText(text, ignoringUnknownFields=lax)


@pytest.mark.parametrize(
    "unknown",
    [
        "new [{ a: 1 }, <>]",
        "new: [{ a [{}] }]",
        "new: -1.5",
        'new { a: ["}"] [b.c] <> }',
        "[two.new]: NEW;",
        "99: 5",
    ],
)
def test_unknown_fields_are_skipped_only_on_request(package, Box, unknown):
    text = f"{unknown} inner {{ {unknown} count: 1 }}"
    assert Box.parseText(text, ignoringUnknownFields=True) == Box(inner=Box(count=1))
    with pytest.raises(package.InvalidProtocolBufferException, match="1:1 .*no field"):
        Box.parseText(text)


@pytest.mark.parametrize(
    "text",
    [
        "new {",
        "new: }",
        "new [{}",
        "new [{},]",
        "new [{} {}]",
        "count: x",
        "shade: NEW",
    ],
)
def test_skipping_unknown_fields_hides_no_other_fault(package, Box, text):
    with pytest.raises(package.InvalidProtocolBufferException):
        Box.parseText(text, ignoringUnknownFields=True)


def test_a_separator_may_follow_the_content_of_an_any(package):
    text = "detail { [type.googleapis.com/three.Note] { rank: - 1 }, }"
    data = encoded_by_protoc("three.proto", "three.Envelope", text)
    assert bytes(package.Three.Envelope.parseText(text)) == data


@pytest.mark.parametrize("text, count", [("1_000", 1000), ("+5", 5), ("0b11", 3)])
def test_python_s_spellings_of_numbers_are_taken_too(Box, text, count):
    assert Box.parseText(f"count: {text}").count == count


@pytest.mark.parametrize(
    "text",
    [
        "count: -",
        "count: - - 5",
        "count: - +5",
        "serial: - 1",
        "open: 0x2",
        "open: 08",
        "open: -0x0",
        "shade: - LIGHT",
        'label: - "a"',
        'label: "a", "b"',
        r'label: "\ud83d"',
        "inner { count: - }",
    ],
)
def test_what_is_malformed_stays_refused(package, Box, text):
    with pytest.raises(package.InvalidProtocolBufferException):
        Box.parseText(text)


def test_an_error_gives_the_place_and_the_word_in_a_long_line(package, Box):
    filler = "sizes: 1 " * 1000
    with pytest.raises(package.InvalidProtocolBufferException) as caught:
        Box.parseText(f"\n{filler}count: wrong {filler}")
    message = str(caught.value)
    assert f"2:{len(filler) + 8} " in message and "wrong" in message
    assert len(message) < 200


@pytest.mark.parametrize(
    "method, text",
    [
        ("parseText", "count: LONG"),
        ("parseText", "LONG: 1"),
        ("parseText", 'label: "LONG'),
        ("parseText", "shade: LONG"),
        ("parseJson", '{"LONG": 1}'),
        ("parseJson", '{"shade": "LONG"}'),
        ("parseJson", '{"notes": {"LONG": 1}}'),
    ],
)
def test_an_error_stays_short_however_long_a_word_is(package, Box, method, text):
    with pytest.raises(package.InvalidProtocolBufferException) as caught:
        getattr(Box, method)(text.replace("LONG", "x" * 100_000))
    assert len(str(caught.value)) < 1000
