"""Changes to `debug_redact`."""

from tests.diff.support import diff
from tests.support.bindings import write_files

OLD = """
message User {
  optional string password = 1 [debug_redact = true];
  map<string, string> keys = 2 [debug_redact = true];
  optional string token = 3;
  optional string pin = 4 [debug_redact = true];
  optional Card card = 5;
  optional Card hidden = 6;
  extensions 100;
}
extend User { optional string note = 100 [debug_redact = true]; }
message Card {
  optional Card next = 1;
  optional string number = 2 [debug_redact = true];
}
message Plain { optional Plain next = 1; optional string number = 2; }
"""
NEW = """
message User {
  optional string password = 1;
  map<string, string> keys = 2 [debug_redact = false];
  optional string token = 3 [debug_redact = true];
  optional string pin = 4 [debug_redact = true];
  optional Plain card = 5;
  optional Plain hidden = 6 [debug_redact = true];
  extensions 100;
}
extend User { optional string note = 100; }
""" + OLD[OLD.index("message Card") :]


def test_each_secret_that_is_now_printed_is_reported(tmp_path):
    write_files(tmp_path, {"old/a.proto": OLD, "new/a.proto": NEW})
    said = {
        change["name"]: reason["text"].rpartition(" debug_redact")[0]
        for change in diff(tmp_path / "old", tmp_path / "new")
        for reason in change["reasons"]
        if "debug_redact" in reason["text"]
    }
    assert said == {
        "User.password": "loses",
        "User.keys": "loses",
        "note": "loses",
        "User.card": "in place of Card.number: loses",
        "User.token": "gains",
        "User.hidden": "gains",
    }
