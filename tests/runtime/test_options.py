import pytest

from tests.support.bindings import generate_text

KINDS = "File Message Field Oneof Enum EnumValue Service Method".split()
DECLARED = "".join(
    f"extend google.protobuf.{kind}Options {{ optional int32 on_{kind} = 50000; }}"
    for kind in KINDS
)
UNITS = f"""syntax = "proto2";
import "google/protobuf/descriptor.proto";
{DECLARED}
enum Scale {{ METRIC = 1; IMPERIAL = 2; }}
message Rule {{ optional int32 most = 1; extensions 9; }}
extend google.protobuf.FieldOptions {{
  optional string unit = 50001 [default = "none"];
  repeated Scale scales = 50002;
  optional Rule rule = 50003;
}}"""
CRATE = """syntax = "proto2";
import "units.proto";
option (on_File) = 1;
extend Rule { optional string why = 9; }
message Box {
  option (on_Message) = 2;
  optional int32 mass = 1 [(on_Field) = 3, (unit) = "kg", deprecated = true,
    (scales) = IMPERIAL, (scales) = METRIC, (rule) = { most: 5 [why]: "safety" }];
  oneof lid { option (on_Oneof) = 4; bool open = 2; }
}
enum Side { option (on_Enum) = 5; TOP = 0 [(on_EnumValue) = 6]; }
service Port {
  option (on_Service) = 7;
  rpc Ship(Box) returns (Box) { option (on_Method) = 8; }
}"""


@pytest.fixture(scope="module")
def gen(tmp_path_factory):
    files = {"units.proto": UNITS, "crate.proto": CRATE}
    return generate_text(tmp_path_factory.mktemp("options"), files)


def test_every_kind_of_declaration_has_its_options(gen):
    file, box = gen.Crate.getDescriptor(), gen.Crate.Box.getDescriptor()
    side, port = gen.Crate.Side, file.services_by_name["Port"]
    descriptors = [file, box, box.fields[0], box.oneofs[0], side.getDescriptor()]
    descriptors += side.TOP.getValueDescriptor(), port, port.methods[0]
    options = [getattr(gen.Units, f"on{kind}") for kind in KINDS]
    assert list(map(gen.getOption, descriptors, options)) == [1, 2, 3, 4, 5, 6, 7, 8]


def test_an_option_has_the_type_and_default_of_its_extension(gen):
    units, (mass, plain) = gen.Units, gen.Crate.Box.getDescriptor().fields
    assert [gen.getOption(f, units.unit) for f in (mass, plain)] == ["kg", "none"]
    assert gen.getOption(mass, units.scales)[0] is units.Scale.IMPERIAL
    assert gen.getOption(plain, units.scales) == []
    rule = gen.getOption(mass, units.rule)
    assert (rule.most, rule.getExtension(gen.Crate.why)) == (5, "safety")


def test_a_wrong_argument_is_refused(gen):
    box = gen.Crate.Box
    with pytest.raises(ValueError, match="FieldOptions, not .*MessageOptions"):
        gen.getOption(box.getDescriptor(), gen.Units.unit)
    with pytest.raises(TypeError, match="descriptor"):
        gen.getOption(box, gen.Units.unit)
    with pytest.raises(TypeError, match="extension"):
        gen.getOption(box.getDescriptor(), "unit")
