"""Runs one job in this process, and prints how much it grew. Needs Linux."""

import gc
import re
import sys
from pathlib import Path

from tests.benchmark.contestants import CONTESTANTS, prepared


def _bytes(counter):
    status = Path("/proc/self/status").read_text()
    return int(re.search(rf"{counter}:\s*(\d+) kB", status)[1]) * 1024


def main(name, job, source, target, nodes):
    call = prepared(CONTESTANTS[name](), job, Path(source), Path(target), int(nodes))
    gc.collect()
    # This resets the peak, which importing may have raised.
    Path("/proc/self/clear_refs").write_text("5")
    before = _bytes("VmRSS")
    result = call()
    gc.collect()
    print(_bytes("VmRSS") - before, _bytes("VmHWM") - before)
    return result


if __name__ == "__main__":
    main(*sys.argv[1:])
