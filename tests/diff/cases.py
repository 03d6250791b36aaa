"""Small schema changes, each with the verdict that it deserves."""

import itertools
from typing import NamedTuple

from tests.support.bindings import write_files

HEADERS = {
    "2": 'syntax = "proto2";',
    "3": 'syntax = "proto3";',
    "e": 'edition = "2023";',
}


class Case(NamedTuple):
    verdict: str
    syntaxes: str
    """The old file's and the new file's, as keys of HEADERS."""
    old: str
    new: str


def body(verdict, syntaxes, old, new, rest=""):
    """A change inside the message M."""
    return Case(verdict, syntaxes, *(f"message M {{ {b} }} {rest}" for b in (old, new)))


def enum(verdict, syntaxes, old, new):
    """A change inside the enum E, which M uses."""
    user = "message M { optional E e = 1; }"
    return Case(verdict, syntaxes, *(f"enum E {{ {b} }} {user}" for b in (old, new)))


def swap(verdict, old, new):
    """M's field takes the type B in place of A."""
    return body(
        verdict,
        "22",
        "optional A a = 1;",
        "optional B a = 1;",
        f"message A {{ {old} }} message B {{ {new} }}",
    )


def extension(verdict, old, new):
    hosts = "message M { extensions 10 to 20; } message N { extensions 10 to 20; }"
    return Case(verdict, "22", f"{hosts} {old}", f"{hosts} {new}")


OK, CODE, WIRE, BOTH = "compatible", "code", "wire", "code+wire"
A, B = "int32 a = 1;", "int32 b = 2;"
OPT_A, OPT_B = f"optional {A}", f"optional {B}"
ALIAS = "option allow_alias = true;"
PAIR = "message P { string key = 1; int32 value = 2; }"
ENUMS = "enum E { X = 0; Y = 1; } enum F { P = 0; Q = 1; R = 2; }"
X = "extend M { optional int32 x = 10; }"

CASES = {
    "add_field": body(OK, "33", A, A + B),
    "add_every_kind_of_field": body(
        OK, "33", "", "M m = 1; repeated M r = 2; map<int32, M> p = 3; bytes b = 4;"
    ),
    "remove_field": body(BOTH, "33", A + B, A),
    "remove_and_reserve": body(CODE, "33", A + B, A + "reserved 2;"),
    "remove_and_reserve_name": body(BOTH, "33", A + B, A + 'reserved "b";'),
    "remove_every_kind_of_field": body(
        CODE,
        "33",
        "M m = 1; repeated M r = 2; map<int32, E> p = 3; bytes b = 4; E e = 5;"
        " repeated E l = 6; repeated string s = 7; oneof o { string from = 8; }",
        "reserved 1 to 8;",
        ENUMS,
    ),
    "rename_field": body(CODE, "33", A, "int32 z = 1;"),
    "rename_and_retype": body(BOTH, "33", A, "string z = 1;"),
    "renumber_field": body(WIRE, "33", A, "int32 a = 2;"),
    "renumber_and_reserve": body(WIRE, "33", A, "int32 a = 2; reserved 1;"),
    "swap_numbers": body(WIRE, "33", A + B, "int32 a = 2; int32 b = 1;"),
    "take_removed_number": body(BOTH, "33", A + B, "int32 b = 1; reserved 2;"),
    "reorder_fields": body(OK, "33", A + B + "reserved 3;", B + A + "reserved 3, 4;"),
    "use_reserved_number": body(WIRE, "33", "reserved 1;", A),
    "drop_reservation": body(WIRE, "33", "reserved 1 to 9;", "reserved 1 to 4, 6;"),
    "split_reservation": body(OK, "33", "reserved 1 to 3;", "reserved 1, 2, 3 to max;"),
    "drop_reserved_name": body(OK, "33", A + 'reserved "b";', A + B),
    "json_name": body(OK, "33", A, 'int32 a = 1 [json_name = "z"];'),
    "deprecate_field": body(OK, "33", A, "int32 a = 1 [deprecated = true];"),
    "clash_begins": body(
        CODE, "33", f"repeated {A}", f"repeated {A} int32 a_count = 2;"
    ),
    "clash_ends": body(
        CODE, "33", f"repeated {A} int32 a_list = 2;", f"repeated {A} reserved 2;"
    ),
    "accessor_changes_hands": body(
        CODE, "33", f"repeated {A}", "reserved 1; string a_count = 2;"
    ),
    "type_hides_property": body(CODE, "33", "int32 a = 1;", A + "message getA {}"),
    "add_required": body(WIRE, "22", OPT_A, f"{OPT_A} required {B}"),
    "remove_required": body(BOTH, "22", f"required {A}", "reserved 1;"),
    "become_required": body(WIRE, "22", OPT_A, f"required {A}"),
    "become_optional": body(WIRE, "22", f"required {A}", OPT_A),
    "become_repeated": body(BOTH, "33", "string a = 1;", "repeated string a = 1;"),
    "become_singular": body(BOTH, "33", f"repeated {A}", A),
    "pack": body(OK, "22", f"repeated {A}", "repeated int32 a = 1 [packed = true];"),
    "unpack": body(OK, "33", f"repeated {A}", "repeated int32 a = 1 [packed = false];"),
    "gain_presence": body(OK, "33", A, OPT_A),
    "lose_presence": body(CODE, "23", OPT_A, A),
    "editions_migration": body(OK, "2e", OPT_A, A),
    "add_default": body(WIRE, "22", OPT_A, "optional int32 a = 1 [default = 5];"),
    "spell_out_default": body(
        OK, "22", OPT_A, "optional int32 a = 1 [default = 0];" + OPT_B
    ),
    "drop_default": body(
        WIRE, "22", "optional float a = 1 [default = inf];", "optional float a = 1;"
    ),
    "keep_nan_default": body(
        OK,
        "22",
        "optional double a = 1 [default = nan];",
        "optional double a = 1 [default = nan];" + OPT_B,
    ),
    "keep_text_default": body(
        CODE,
        "22",
        'optional string a = 1 [default = "\\303\\251\\n"];',
        'optional bytes a = 1 [default = "\\303\\251\\n"];',
    ),
    "keep_bool_default": body(
        CODE,
        "22",
        "optional bool a = 1 [default = true];",
        "optional int32 a = 1 [default = 1];",
    ),
    "enum_default": body(
        WIRE,
        "22",
        "optional E a = 1 [default = Y];",
        "optional E a = 1 [default = X];",
        ENUMS,
    ),
    "check_utf8": body(WIRE, "23", "optional string a = 1;", "optional string a = 1;"),
    "stop_checking_utf8": body(
        OK, "32", "optional string a = 1;", "optional string a = 1;"
    ),
    "check_utf8_of_keys": body(
        WIRE, "23", "map<string, int32> a = 1;", "map<string, int32> a = 1;"
    ),
    "into_own_oneof": body(OK, "22", OPT_A + OPT_B, f"oneof o {{ {A} }} {OPT_B}"),
    "into_oneof_with_new": body(OK, "22", OPT_A, f"oneof o {{ {A} {B} }}"),
    "two_into_oneof": body(WIRE, "22", OPT_A + OPT_B, f"oneof o {{ {A} {B} }}"),
    "into_existing_oneof": body(
        WIRE, "22", f"oneof o {{ {A} }} {OPT_B}", f"oneof o {{ {A} {B} }}"
    ),
    "out_of_oneof": body(
        BOTH, "22", f"oneof o {{ {A} {B} }}", f"oneof o {{ {A} }} {OPT_B}"
    ),
    "split_oneof": body(
        BOTH, "33", f"oneof o {{ {A} {B} }}", f"oneof o {{ {A} }} oneof p {{ {B} }}"
    ),
    "dissolve_own_oneof": body(CODE, "22", f"oneof o {{ {A} }}", OPT_A),
    "rename_oneof": body(
        CODE, "33", f"oneof o {{ {A} {B} }}", f"oneof p {{ {A} {B} }}"
    ),
    "grow_oneof": body(OK, "33", f"oneof o {{ {A} }}", f"oneof o {{ {A} {B} }}"),
    "widen_map": body(OK, "33", "map<int32, int32> a = 1;", "map<int64, int64> a = 1;"),
    "retype_map_key": body(BOTH, "33", "map<int32, M> a = 1;", "map<string, M> a = 1;"),
    "retype_map_value": body(
        WIRE, "33", "map<int32, int32> a = 1;", "map<int32, sint32> a = 1;"
    ),
    "rename_map": body(
        CODE, "33", "map<string, int32> a = 1;", "map<string, int32> z = 1;"
    ),
    "map_to_pairs": body(
        CODE, "33", "map<string, int32> a = 1;", "repeated P a = 1;", PAIR
    ),
    "map_to_other_pairs": body(
        BOTH, "33", "map<int32, int32> a = 1;", "repeated P a = 1;", PAIR
    ),
    "map_to_numbers": body(BOTH, "33", "map<int32, int32> a = 1;", f"repeated {A}"),
    "pairs_to_map": body(
        BOTH, "33", "repeated P a = 1;", "map<string, int32> a = 1;", PAIR
    ),
    "group_to_message": body(
        WIRE,
        "22",
        f"optional group G = 1 {{ {OPT_B} }}",
        f"optional G g = 1; message G {{ {OPT_B} }}",
    ),
    "group_to_editions": body(
        OK,
        "2e",
        f"optional group G = 1 {{ {OPT_B} }}",
        f"message G {{ {B} }} G g = 1 [features.message_encoding = DELIMITED];",
    ),
    "retype_in_group": body(
        BOTH,
        "22",
        f"optional group G = 1 {{ {OPT_B} }}",
        "optional group G = 1 { optional string b = 2; }",
    ),
    "same_layout": swap(CODE, OPT_A, "optional int64 z = 1;" + OPT_B),
    "same_recursive_layout": swap(
        CODE, OPT_A + "optional A next = 2;", OPT_A + "optional B next = 2;"
    ),
    "other_layout": swap(BOTH, OPT_A, "optional string a = 1;"),
    "smaller_layout": swap(BOTH, OPT_A + OPT_B, OPT_A),
    "stricter_layout": swap(BOTH, OPT_A, f"{OPT_A} required {B}"),
    "other_inner_layout": swap(
        BOTH,
        f"optional I i = 1; message I {{ {OPT_A} }}",
        "optional I i = 1; message I { optional float a = 1; }",
    ),
    "larger_enum": body(CODE, "22", "optional E a = 1;", "optional F a = 1;", ENUMS),
    "smaller_enum": body(BOTH, "22", "optional F a = 1;", "optional E a = 1;", ENUMS),
    "add_message": Case(OK, "33", "message M {}", "message M {} message N {}"),
    "remove_message": Case(
        CODE, "33", f"message M {{}} message N {{ {A} }}", "message M {}"
    ),
    "remove_nested": body(CODE, "33", "message N {} enum E { X = 0; }", ""),
    "message_to_enum": body(
        BOTH, "33", "message N {} N a = 1;", "enum N { X = 0; } N a = 1;"
    ),
    "add_value": enum(OK, "22", "X = 0;", "X = 0; Y = 1;"),
    "remove_value": enum(BOTH, "33", "X = 0; Y = 1;", "X = 0;"),
    "remove_and_reserve_value": enum(CODE, "33", "X = 0; Y = 1;", "X = 0; reserved 1;"),
    "rename_value": enum(CODE, "33", "X = 0; Y = 1;", "X = 0; Z = 1;"),
    "renumber_value": enum(WIRE, "33", "X = 0; Y = 1;", "X = 0; Y = 2;"),
    "swap_values": enum(WIRE, "33", "X = 0; Y = 1; Z = 2;", "X = 0; Y = 2; Z = 1;"),
    "use_reserved_value": enum(WIRE, "33", "X = 0; reserved 1;", "X = 0; Y = 1;"),
    "drop_reserved_value": enum(
        WIRE, "33", "X = 0; reserved 1, 2;", "X = 0; reserved 1;"
    ),
    "add_alias": enum(OK, "33", "X = 0;", ALIAS + "X = 0; Y = 0;"),
    "remove_alias": enum(CODE, "33", ALIAS + "X = 0; Y = 0;", "X = 0;"),
    "reorder_values": enum(OK, "22", "X = 0; Y = 1; Z = 2;", "X = 0; Z = 2; Y = 1;"),
    "new_first_value": enum(WIRE, "22", "X = 0; Y = 1;", "Y = 1; X = 0;"),
    "value_hides_constant": enum(CODE, "33", "X = 0;", "X = 0; X_VALUE = 1;"),
    "deprecate_value": enum(OK, "33", "X = 0;", "X = 0 [deprecated = true];"),
    "open_enum": enum(OK, "23", "X = 0;", "X = 0;"),
    "close_enum": enum(BOTH, "32", "X = 0;", "X = 0;"),
    "become_extendable": body(OK, "22", "", "extensions 1 to 9;"),
    "stop_being_extendable": body(CODE, "22", "extensions 1 to 9;", ""),
    "add_extension": extension(OK, "", X),
    "remove_extension": extension(CODE, X, ""),
    "rename_extension": extension(CODE, X, X.replace(" x ", " y ")),
    "renumber_extension": extension(WIRE, X, X.replace("10", "11")),
    "retype_extension": extension(BOTH, X, X.replace("int32", "string")),
    "widen_extension": extension(OK, X, X.replace("int32", "int64")),
    "extend_another": extension(BOTH, X, X.replace("M", "N")),
    "field_replaces_extension": Case(
        CODE,
        "22",
        f"message M {{ extensions 10; }} {X}",
        "message M { optional int64 y = 10; }",
    ),
    "other_field_replaces_extension": Case(
        BOTH,
        "22",
        f"message M {{ extensions 10; }} {X}",
        "message M { optional string y = 10; }",
    ),
    "remove_and_reserve_both": body(CODE, "33", A + B, A + 'reserved 2; reserved "b";'),
    "free_reserved_name": body(OK, "33", A + 'reserved "b";', A),
    "rename_under_json_name": body(CODE, "33", A, 'int32 z = 1 [json_name = "a"];'),
    "spell_out_json_name": body(OK, "33", A, f'int32 a = 1 [json_name = "a"]; {B}'),
    "take_removed_json_name": body(
        CODE, "33", A, 'reserved 1; reserved "a"; int32 z = 2 [json_name = "a"];'
    ),
    "remove_and_reserve_value_name": enum(
        CODE, "33", "X = 0; Y = 1;", 'X = 0; reserved 1; reserved "Y";'
    ),
    "use_reserved_value_name": enum(OK, "33", 'X = 0; reserved "Y";', "X = 0; Y = 1;"),
    "add_first_alias": enum(OK, "33", "X = 0;", ALIAS + "Y = 0; X = 0;"),
    "swap_first_value": enum(WIRE, "33", "X = 0; Y = 1;", "Y = 0; X = 1;"),
    "same_names": swap(BOTH, OPT_A, "optional sint32 a = 2;"),
    "same_names_and_numbers": swap(CODE, OPT_A, OPT_A + OPT_B),
    "nest_extension": extension(CODE, X + "message H {}", f"message H {{ {X} }}"),
}


INT32, INT64 = [-(2**31), -1, 2, 2**31 - 1], [-(2**63), -1, 2, 2**63 - 1]
TENTH = 0.10000000149011612  # The float that is nearest to 0.1.
SAMPLES = {
    **dict.fromkeys(["int32", "sint32", "sfixed32", "Open"], INT32),
    **dict.fromkeys(["int64", "sint64", "sfixed64"], INT64),
    **dict.fromkeys(["uint32", "fixed32"], [2, 2**32 - 1]),
    **dict.fromkeys(["uint64", "fixed64"], [2, 2**64 - 1]),
    **dict.fromkeys(["float", "double"], [1.5, TENTH]),
    "bool": [False, True],
    "Closed": [0, 1, 2],
    "string": ["é"],
    "bytes": [b"\xff"],
    "Inner": [{"n": 200}],
}
RETYPINGS = {f"{a}_{b}".lower(): (a, b) for a, b in itertools.permutations(SAMPLES, 2)}
TYPES = """
message Inner { int32 n = 1; }
enum Open { O0 = 0; O1 = 1; O2 = 2; }
enum Closed { option features.enum_type = CLOSED; C0 = 0; C1 = 1; C2 = 2; }
"""


def write_cases(folder, cases):
    """The folders `old` and `new`, with a file and a package for each case."""
    for side, version in enumerate(("old", "new")):
        texts = {
            f"{name}.proto": f"{HEADERS[case.syntaxes[side]]}\npackage {name};\n"
            + getattr(case, version)
            for name, case in cases.items()
        }
        write_files(folder / version, texts)
    return folder / "old", folder / "new"


def module_of(case):
    return case.title().replace("_", "")
