"""Further schemas of the kinds in `fixtures/hard_schemas/KINDS.tsv`.

Each entry holds texts by file name, and covers several related kinds.
"""

import keyword

PROTO2 = 'syntax = "proto2";\n'
PROTO3 = 'syntax = "proto3";\n'

_KEYWORDS = [*keyword.kwlist, "match", "case", "type"]


def _numbered(pattern, names):
    return "\n".join(pattern.format(name, n) for n, name in enumerate(names, 1))


KEYWORDS = {
    "lambda/def.proto": PROTO2
    + f"""
        message Fields {{ {_numbered("optional int32 {} = {};", _KEYWORDS)} }}
        enum Values {{ {_numbered("{} = {};", _KEYWORDS)} }}
        message True_ {{
          message False {{ enum None {{ pass = 0; }} optional None is = 1; }}
          oneof while {{ False not = 1; bool not_ = 2; bool not__ = 3; }}
          map<string, False> in = 4;
          extensions 9 to 20;
          extend True_ {{ optional False yield = 9; }}
        }}""",
    "True/none.proto": PROTO2
    + """
        package extended;
        option java_outer_classname = "None";
        import "lambda/def.proto";
        extend True_ { optional Values lambda = 10; repeated Fields import = 11; }""",
}

BUILTINS = {
    "fields.proto": PROTO2
    + """
        message Hiding {
          optional bytes memoryview = 1; optional double float = 2;
          optional bool bool = 3; optional string classmethod = 4;
          map<string, bytes> str = 5; repeated int32 property = 6;
          optional Hiding self = 7; optional Hiding cls = 8; optional int32 _this = 9;
        }""",
    "types.proto": PROTO2
    + """
        package types;
        message User {
          optional Warning warning = 1; repeated list lists = 2; optional str text = 3;
          map<string, object> objects = 4; optional range span = 5;
          optional function call = 6; optional self me = 7; optional cls kind = 8;
        }
        message Warning { optional string text = 1; extensions 5 to 9; }
        message list { message dict { optional list owner = 1; } optional dict d = 1; }
        message object {} message str {} message property {} message function {}
        message self {} message cls {} message classmethod {}
        enum range { int = 0; bytes = 1; }
        extend Warning { optional string type = 5; optional bool bool = 6; }""",
}

OUR_NAMES = {
    "types.proto": PROTO3
    + """
        message Any { Final Final = 1; map<string, Mapping> Mapping = 2; }
        message Final {} message Mapping {} message annotations {} message _rt {}
        message _FILE {} message getDescriptor {}
        message Builder {
          message Builder { enum Builder { NONE = 0; } Builder builder = 1; }
          message BuilderOrBuilder {}
          Builder Builder_ = 1;
        }
        message MessageOrBuilder { message Parser {} Parser parser = 1; }
        message Message { MessageOrBuilder newBuilder = 1; _rt _t = 2; }
        enum AnyOrBuilder { _builtins = 0; }""",
    "builder.proto": PROTO3 + "package b;",
    "_runtime/_index.proto": PROTO3 + "package r; message Inside {}",
}

ACCESSORS = {
    "clashes.proto": PROTO3
    + """
        enum Kind { KIND_A = 0; KIND_B = 1; }
        message Lists {
          repeated Lists item = 1; repeated string all_item = 2;
          int32 item_builder_list = 3; repeated Kind kind = 4;
          int32 kind_value_list = 5; int32 item1 = 6;
        }
        message Maps {
          map<string, Kind> tag = 1; int32 tag_map = 2; int32 mutable_tag = 3;
          int32 tag_or_throw = 4; bytes blob = 5; int32 blob_view = 6;
        }
        message Inherited {
          Inherited field = 1; repeated Inherited repeated_field = 2;
          Inherited from = 3;
          int32 default_instance = 4; optional int32 oneof = 5; int32 _ = 6;
          int32 toBuilder = 7; int32 getField = 8; int32 _values = 9;
          int32 SerializeToString = 10; int32 FIELD_FIELD_NUMBER = 11;
        }
        message Oneofs {
          oneof field { int32 name = 1; int32 value = 2; int32 _x_ = 3; int32 _1 = 4; }
          oneof pick { int32 PICK_NOT_SET = 5; PickCase picked = 6; }
          oneof Pick { int32 other = 7; }
          message PickCase {}
          optional int32 age = 8; oneof _age { int32 years = 9; }
        }""",
}

SHADOWS = {
    "a/item.proto": PROTO3 + "package a; message Item { enum Kind { K = 0; L = 1; } }",
    "b/item.proto": PROTO3
    + """
        package b; import "a/item.proto";
        enum Kind { TOP = 0; }
        message Item {
          message Item { message Item { .b.Item outer = 1; .b.Item.Item middle = 2; } }
          message ItemOuterClass { a.Item _ItemOuterClass = 1; }
          a.Item.Kind Kind = 1; .b.Kind own = 2; Item.Item inner = 3;
        }
        message A { message B_C { int32 d = 1; } int32 B_C_d = 1; }
        message A_B { message C { int32 d = 1; } C C_d = 1; A.B_C A = 2; }""",
}

PATHS = {
    "1/2.proto": PROTO3 + "package one; message M {}",
    "a-b/c d.proto": PROTO3 + "package two; message M {}",
    "a_b/c_d.proto": PROTO3 + "package three; message M {}",
    "a_b/c-d.proto": PROTO3 + "package four; message M {}",
    "v1.0/__init__.proto": PROTO3 + "package five; message M {}",
    "Shop/x.proto": PROTO3 + 'package Six.Upper; import "shop.proto"; message M {}',
    "shop.proto": PROTO3 + 'package seven; import public "1/2.proto";',
    "relay.proto": PROTO3 + 'import public "shop.proto";',
    "_.proto": PROTO3
    + """
        import "relay.proto"; import "a-b/c d.proto"; import "a_b/c_d.proto";
        import "a_b/c-d.proto"; import "v1.0/__init__.proto"; import "Shop/x.proto";
        message All {
          one.M a = 1; two.M b = 2; three.M c = 3; four.M d = 4; five.M e = 5;
          Six.Upper.M f = 6;
        }""",
}

COMMENTS = {
    "comments.proto": PROTO2
    + '''
        // # mypy: no-such-option
        // """
        package comments;
        /** A block, with {{ braces }}, {% tags %} and a \\N{name}.
         *  # fmt: off
         */
        message Block {
          // """"quoted""""
          optional string a = 1 [default = "\\"\\"\\""];
          optional string b = 2 [default = "line\\nbreak \\\\"]; //   indented \\
          //\tA tab, a form feed \f, a separator \u2028 and \U0001f600 (
          map<string, Block> c = 3;
          extensions 9;
        }
        // # mypy: no-such-option
        // # type: ignore
        extend Block { optional int32 d = 9; }
        // \'\'\'
        enum Mood { /* "calm" */ CALM = 0; }''',
}

ENUMS = {
    "enums.proto": PROTO3
    + """
        enum Edges {
          option allow_alias = true;
          ZERO = 0; NIL = 0; LEAST = -2147483648; MOST = 2147483647; MINUS = -1;
          UNRECOGNIZED = -1; ZERO_VALUE = 5; ZERO_VALUE_VALUE = 6;
        }
        enum Special {
          _ = 0; __members__ = 1; _ignore_ = 2; _Special__x = 3; values = 4; real = 5;
          getNumber = 6; _order_ = 7; __private = 8; DESCRIPTOR = 9; Special_ = 10;
        }
        message Uses {
          optional Edges edge = 1; repeated Special specials = 2;
          map<bool, Edges> by_flag = 3; map<sint64, Special> by_number = 4;
        }""",
}

DEFAULTS = {
    "defaults.proto": PROTO2
    + r"""
        enum Level { HIGH = 5; None = -1; }
        message Defaults {
          optional double zero = 1 [default = -0.0];
          optional float tenth = 2 [default = 0.1];
          optional float huge = 3 [default = 1e39];
          optional double tiny = 4 [default = 2.5e-308];
          optional uint64 most = 5 [default = 0xFFFFFFFFFFFFFFFF];
          optional sint64 least = 6 [default = -9223372036854775808];
          optional bytes slashes = 7 [default = "\\x41\\\\'\"?\0017"];
          optional string wide = 8 [default = "é\U0001F600\t\\n{x}"];
          optional Level first = 9; optional Level named = 10 [default = None];
          optional bool yes = 11 [default = true];
          optional string empty = 12 [default = ""];
          oneof choice { string chosen = 13 [default = "x"]; }
        }""",
}

GROUPS_AND_EXTENSIONS = {
    "groups.proto": PROTO2
    + """
        message Outer {
          repeated group Builder = 1 {
            optional group None = 2 { required bool x = 3; }
          }
          oneof pick { group Picked_One = 4 { optional Outer again = 5; } }
          extensions 100 to max;
          message Empty { extensions 1; }
          optional Empty empty = 6;
        }
        enum Colour { RED = 1; BLUE = 2; }
        extend Outer {
          optional group Extra = 100 { optional string text = 1; }
          repeated Colour colours = 101 [packed = true];
          optional int32 get_descriptor = 102; optional int32 foo_bar = 103;
          optional int32 fooBar = 104; optional bytes _1st = 536870911;
        }
        message Host {
          extend Late { optional Late.Part part = 1; optional Warning warning = 2; }
          extend Outer { repeated Host Host = 105; optional int32 to_builder = 106; }
        }
        message Late {
          extend Late { optional Part own = 3; }
          message Part { extensions 1; }
          extensions 1 to 3;
        }
        message Warning {}""",
}

EDITIONS = {
    "old.proto": """edition = "2023";
        option features.field_presence = IMPLICIT;
        enum Shut { option features.enum_type = CLOSED; SHUT_A = 3; SHUT_B = 4; }
        message Old {
          int32 plain = 1; Old child = 2 [features.message_encoding = DELIMITED];
          Shut shut = 3 [features.field_presence = EXPLICIT];
          repeated int32 wide = 4 [features.repeated_field_encoding = EXPANDED];
          oneof pick { int32 picked = 5; }
          string needed = 6 [features.field_presence = LEGACY_REQUIRED];
        }""",
    "new.proto": """edition = "2024";
        option features.message_encoding = DELIMITED;
        import "old.proto";
        export message New {
          local enum Hidden { HIDDEN_A = 0; HIDDEN_B = 1; }
          Hidden hidden = 1; repeated Old olds = 2; map<int32, Old> by_id = 3;
        }""",
}

WELL_KNOWN = {
    "timestamp.proto": PROTO3
    + """
        package mine;
        import "google/protobuf/duration.proto"; import "google/protobuf/struct.proto";
        import "google/protobuf/timestamp.proto";
        message Timestamp {
          .google.protobuf.Timestamp google = 1;
          repeated .google.protobuf.Duration Duration = 2;
          map<string, .google.protobuf.Value> values = 3;
          .google.protobuf.NullValue null = 4;
        }
        service Clock { rpc Now(Timestamp) returns (stream Timestamp); }""",
}

VARIANTS = {
    "keywords": KEYWORDS,
    "builtins": BUILTINS,
    "our_names": OUR_NAMES,
    "accessors": ACCESSORS,
    "shadows": SHADOWS,
    "paths": PATHS,
    "comments": COMMENTS,
    "enums": ENUMS,
    "defaults": DEFAULTS,
    "groups_and_extensions": GROUPS_AND_EXTENSIONS,
    "editions": EDITIONS,
    "well_known": WELL_KNOWN,
}
