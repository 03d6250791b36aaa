"""Asks jedi and pyright's language server what they show at places in a file.

A place is a line and a column, both counted from 0.
"""

import contextlib
import json
import subprocess
import sys
from pathlib import Path

import jedi

import onnx_builders

SHIPPED = Path(onnx_builders.__file__).parents[1]
"""jedi parses a file once for all tests, if they reach it by one path."""


class Jedi:
    def __init__(self, folder):
        self._project = jedi.Project(SHIPPED, added_sys_path=[str(folder)])
        self._offered = {}

    def open(self, text):
        environment = jedi.InterpreterEnvironment()
        self._script = jedi.Script(text, project=self._project, environment=environment)

    def completions(self, line, column):
        """Listing them is slow, so it is done once for each type before the dot."""
        inferred = self._script.infer(line + 1, column - 1)
        key = frozenset((each.module_path, each.line, each.type) for each in inferred)
        if not key or key not in self._offered:
            found = self._script.complete(line + 1, column)
            self._offered[key] = {each.name for each in found}
        return self._offered[key]

    def signatures(self, line, column):
        found = self._script.get_signatures(line + 1, column)
        return [[parameter.name for parameter in each.params] for each in found]

    def hover(self, line, column):
        found = self._script.help(line + 1, column)
        return "\n".join(each.docstring(raw=True) for each in found)


class Pyright:
    def __init__(self, folder, process):
        self._folder, self._process, self._count = folder, process, 0
        offsets = {"parameterInformation": {"labelOffsetSupport": True}}
        self._ask(
            "initialize",
            processId=None,
            rootUri=folder.as_uri(),
            workspaceFolders=[{"uri": folder.as_uri(), "name": "project"}],
            capabilities={
                "textDocument": {"signatureHelp": {"signatureInformation": offsets}},
                "workspace": {"configuration": True},
            },
        )
        self._send(method="initialized", params={})
        self._uri = None

    def open(self, text):
        if self._uri:
            closed = {"textDocument": {"uri": self._uri}}
            self._send(method="textDocument/didClose", params=closed)
        self._uri = (self._folder / f"unsaved{self._count}.py").as_uri()
        file = {"uri": self._uri, "languageId": "python", "version": 1, "text": text}
        self._send(method="textDocument/didOpen", params={"textDocument": file})

    def completions(self, line, column):
        found = self._at("completion", line, column)
        return {each["label"] for each in found.get("items", ())}

    def signatures(self, line, column):
        found = self._at("signatureHelp", line, column).get("signatures", ())
        return [list(_parameters(each)) for each in found]

    def hover(self, line, column):
        return self._at("hover", line, column).get("contents", {}).get("value", "")

    def _at(self, method, line, column):
        place = {"line": line, "character": column}
        file = {"uri": self._uri}
        method = f"textDocument/{method}"
        return self._ask(method, textDocument=file, position=place) or {}

    def _ask(self, method, **params):
        self._count += 1
        self._send(id=self._count, method=method, params=params)
        while "method" in (message := self._receive()):
            if "id" in message:
                items = (message.get("params") or {}).get("items", ())
                self._send(id=message["id"], result=list(map(_settings, items)))
        assert "error" not in message, message
        return message["result"]

    def _send(self, **message):
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self._process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self._process.stdin.flush()

    def _receive(self):
        header = self._process.stdout.readline()
        assert header, "the language server has stopped"
        self._process.stdout.readline()
        return json.loads(self._process.stdout.read(int(header.partition(b":")[2])))


def _parameters(signature):
    for each in signature["parameters"]:
        text = signature["label"][slice(*each["label"])]
        if name := text.partition(":")[0].strip("*/"):
            yield name


def _settings(item):
    return {"pythonPath": sys.executable} if item.get("section") == "python" else {}


@contextlib.contextmanager
def pyright_in(folder):
    """The server ends when its input is closed."""
    command = [sys.executable, "-m", "pyright.langserver", "--stdio"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, cwd=folder, **pipes) as process:
        yield Pyright(folder, process)
