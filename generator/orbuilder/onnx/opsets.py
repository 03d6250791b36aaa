"""The newest operator sets of each ONNX release, which its schema does not state."""

from __future__ import annotations

from .releases import bundled, numbers

_DOMAINS = ("", "ai.onnx.ml", "ai.onnx.preview.training")

_SINCE = {
    "1.0.0": (1, 1, 0),
    "1.1.0": (5, 1, 0),
    "1.1.2": (6, 1, 0),
    "1.2.0": (7, 1, 0),
    "1.3.0": (8, 1, 0),
    "1.4.0": (9, 1, 0),
    "1.5.0": (10, 1, 0),
    "1.6.0": (11, 2, 0),
    "1.7.0": (12, 2, 1),
    "1.8.0": (13, 2, 1),
    "1.9.0": (14, 2, 1),
    "1.10.0": (15, 2, 1),
    "1.11.0": (16, 3, 1),
    "1.12.0": (17, 3, 1),
    "1.13.0": (18, 3, 1),
    "1.14.0": (19, 3, 1),
    "1.15.0": (20, 4, 1),
    "1.16.0": (21, 5, 1),
    "1.17.0": (22, 5, 1),
    "1.18.0": (23, 5, 1),
    "1.19.0": (24, 5, 1),
    "1.20.0": (25, 5, 1),
    "1.21.0": (26, 5, 1),
    "1.22.0": (27, 5, 1),
    "1.23.0": (28, 5, 1),
    "1.24.0": (29, 5, 1),
}


def opsets(version: str | None, ir_version: int) -> dict[str, int]:
    """By domain. 0 stands for a domain that came later.

    Files that state no release count as the first one with their IR version, whose
    opsets all the others have too. The current IR version means the current release.
    """
    known = bundled()
    latest = list(known)[-1]
    peers = [each for each in known if known[each].ir_version == ir_version]
    if not peers:
        peers = [latest if ir_version > known[latest].ir_version else "1.0.0"]
    if version is None:
        version = latest if latest in peers else peers[0]
    # A fork may have numbers of its own, so its IR version bounds them.
    own = min(max(numbers(version), numbers(peers[0])), numbers(peers[-1]))
    since = [each for each in _SINCE if numbers(each) <= own]
    return dict(zip(_DOMAINS, _SINCE[since[-1]], strict=True))
