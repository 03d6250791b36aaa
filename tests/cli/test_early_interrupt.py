"""Loading the generator is a third of a small run, so Ctrl-C often lands in it."""

from orbuilder.cli import generate
from orbuilder.cli.main import main


def test_ctrl_c_while_a_command_loads_prints_no_traceback(monkeypatch, capsys):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr(generate, "register", interrupt)
    assert main(["generate"]) == 130
    assert capsys.readouterr().err == "orbuilder: interrupted\n"
