"""Says where figures were measured, and puts them into a Markdown page."""

import os
import platform
import re
from importlib.metadata import version
from pathlib import Path


def versions(packages):
    return ", ".join(f"{name} {version(name)}" for name in packages)


def conditions(runs, packages):
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"Times are the best of up to {runs} runs. The machine is"
        f" {cpu[1] if cpu else platform.machine()} with {os.cpu_count()} cores, running"
        f" Linux, Python {platform.python_version()}, {versions(packages)}.\n"
    )


def replace_between_markers(page, name, text):
    start, end = f"<!-- {name}: start -->\n", f"<!-- {name}: end -->\n"
    before, rest = page.read_text("utf-8").split(start)
    _, after = rest.split(end)
    page.write_text(f"{before}{start}\n{text}\n{end}{after}", "utf-8")
