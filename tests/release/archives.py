"""The archives that `record.py` wrote, one for each release."""

import tarfile

from tests.support.bindings import FIXTURES

RELEASES = [
    FIXTURES / "release" / f"{commit}.tar.xz"
    for commit in ("9a25e40", "0096ed1", "83ef7f8")
]

# The first release had no externs, services or fingerprints to record.
LATER_RELEASES = RELEASES[1:]


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    return folder


def pack(folder, archive):
    with tarfile.open(archive, "w:xz") as opened:
        opened.add(folder, ".", filter=_anonymous)


def _anonymous(member):
    if "__pycache__" in member.name:
        return None
    return member.replace(uid=0, gid=0, uname="", gname="", mtime=0, deep=False)
