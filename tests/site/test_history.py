"""Which release added, changed and removed what, and one site for all of them."""

import itertools
import re

import onnx
import pytest

from orbuilder.onnx import releases
from tests.site.reading import build_site, text_of


def events(markup):
    return list(map(text_of, re.findall(r'<p class="event.*?</p>', markup)))


def history_of(site, path, anchor=None):
    if anchor is None:
        return events(site.fact(path, "History"))
    return events(site.pages[path].split(f'id="{anchor}">')[1].split("</section>")[0])


def test_the_revisions_of_the_format_were_added_when_onnx_says(shipped):
    first = {}
    for release, ir_version, *_ in onnx.helper.VERSION_TABLE:
        first.setdefault(ir_version, releases.numbers(release)[:2])
    values = onnx.Version.DESCRIPTOR.values
    # A revision gets a name of its own once the next one is `IR_VERSION`.
    named = [value for value in values if 3 <= value.number < onnx.IR_VERSION]
    assert len(named) > 8
    for value in named:
        [added] = history_of(shipped, "Onnx/Version.html", f"value-{value.name}")
        assert added.startswith("Added in")
        assert releases.numbers(added)[:2] == first[value.number + 1], value.name


def test_changes_moves_and_removals_are_shown(shipped):
    assert history_of(shipped, "OnnxProto3/TensorProto.html", "field-data_type") == [
        "Added in ONNX 1.0.0",
        "Changed in ONNX 1.4.0 from onnx.TensorProto.DataType data_type = 2"
        " to int32 data_type = 2",
    ]
    assert history_of(shipped, "Onnx/FunctionProto.Builder.html") == [
        "Added in ONNX 1.2.1",
        "Moved in ONNX 1.10.0 from onnx-operators.proto to onnx.proto",
    ]
    path = "v1_2.OnnxOperators/FunctionProto.html"
    assert history_of(shipped, path, "field-status")[-1] == "Removed in ONNX 1.10.0"
    former = text_of(shipped.fact("Onnx/FunctionProto.html", "Gone"))
    assert "status was removed in ONNX 1.10.0" in former
    assert "<dt>Gone" not in shipped.pages[path]


def test_each_flavour_has_its_own_history(shipped):
    assert history_of(shipped, "OnnxMl/TypeProto.Map.html") == ["Added in ONNX 1.0.0"]
    assert history_of(shipped, "Onnx/TypeProto.Map.html") == ["Added in ONNX 1.6.0"]


def test_every_class_field_and_value_says_when_it_was_added(shipped):
    for (_, name), path in shipped.class_pages().items():
        if name:
            assert history_of(shipped, path)[0].startswith("Added in ONNX 1.")
            for group in shipped.pages[path].split('<section class="group"')[1:]:
                is_ours = re.match(r' id="value-(UNRECOGNIZED|\w+_NOT_SET)"', group)
                assert is_ours or events(group.split("</section>")[0]), path


def test_one_site_covers_each_bundled_release_once_and_the_newest_first(every):
    versions = releases.bundled_versions()
    spans = re.findall(r">ONNX ([\d.]+)(?: to ([\d.]+))? <", every.pages["index.html"])
    covered = itertools.chain.from_iterable(
        versions[versions.index(first) : versions.index(last or first) + 1]
        for first, last in reversed(spans)
    )
    assert list(covered) == versions
    assert len(every.switch("v1_0.OnnxMl/NodeProto.html")) == len(spans)
    assert "v1_8.OnnxOperatorsMl" in every.switch("v1_10.OnnxMl/FunctionProto.html")
    assert every.broken_links() == []


def test_the_site_of_all_releases_has_imports_for_a_package_of_one(every):
    exec(text_of(every.fact("index.html", "Import")), scope := {})
    assert scope["OnnxMl"].__name__ == "onnx_builders.OnnxMl"
    for line in re.findall(
        '<code class="import">(.*?)</code>', every.pages["index.html"]
    ):
        exec(line, {})
    line = every.fact("v1_7.OnnxMl/NodeProto.html", "Import")
    assert text_of(line) == "from your_package.OnnxMl import NodeProto"


@pytest.mark.parametrize("release", ["latest", "installed"])
def test_a_release_that_a_word_names_is_shown_by_its_number(tmp_path, release):
    site = build_site(tmp_path, "--onnx", release, "--flavor", "ml")
    minor = onnx.__version__.rpartition(".")[0]
    assert f">ONNX {minor}" in site.pages["index.html"]
    assert "as <code>onnx_builders</code>" in site.pages["index.html"]
    assert ("onnx_builders" in site.fact("index.html", "Import")) == (
        release == "latest"
    )
