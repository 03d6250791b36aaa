"""Names the subpackages of releases that are generated side by side."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from ..errors import InputError
from .releases import VERSION_FILE, bundled_version, locate

_ADVICE = "in pyproject.toml, give each release a target with its own 'subpackage'"


def subpackages(releases: Sequence[str]) -> dict[str, str]:
    """Each release by its subpackage: `v1_16`, or `v1_16_2` where two share a minor."""
    by_name: dict[str, str] = {}
    for release in releases:
        if not (version := version_of(release)):
            raise InputError(
                f"cannot tell which version of ONNX {release} is; {_ADVICE}"
            )
        other = by_name.setdefault("v" + version.replace(".", "_"), release)
        if not locate(other).samefile(locate(release)):
            raise InputError(
                f"{other} and {release} are both ONNX {version}; {_ADVICE}"
            )
    minors = {name: name.rpartition("_")[0] for name in by_name}
    uses = Counter(minors.values())
    return {
        minor if uses[minor] == 1 else name: by_name[name]
        for name, minor in minors.items()
    }


def version_of(release: str | Path) -> str | None:
    """Its full number, if anything states that."""
    if version := bundled_version(release):
        return version
    path = locate(release)
    if release == "installed":
        from importlib import metadata  # Slow to import, and seldom needed.

        labels = [each.version for each in metadata.distributions(name="onnx")]
    else:
        # A checkout states its version. A wheel or an archive has it in its name.
        root = path.absolute().parent if (path / "onnx.proto").is_file() else path
        labels = [p.read_text("utf-8", "replace") for p in root.glob(VERSION_FILE)]
        labels.append(root.name)
    found = re.search(r"[0-9]+\.[0-9]+\.[0-9]+", " ".join(labels))
    return found[0] if found else None
