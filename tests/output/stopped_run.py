"""Runs `generate`, and sends itself a signal just after one of its renames.

python stopped_run.py SIGNAL RENAME
"""

import itertools
import os
import signal
import sys

from orbuilder.cli.main import main


def run(name, step):
    # The tests may run under something that ignores these.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    signal.signal(signal.SIGHUP, signal.SIG_DFL)
    replace, count = os.replace, itertools.count(1)

    def replace_and_stop(source, target):
        replace(source, target)
        if next(count) == step:
            signal.raise_signal(signal.Signals[name])

    os.replace = replace_and_stop
    return main(["generate"])


if __name__ == "__main__":
    sys.exit(run(sys.argv[1], int(sys.argv[2])))
