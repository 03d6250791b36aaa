"""Java's naming rules, and the one rule that settles what they leave open.

That rule: names are handed out in ranks. Within a rank, each name that is free keeps
itself, and then the others, in sorted order, gain underscores until they are free.
"""

from __future__ import annotations

import keyword
import re
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping
from typing import NamedTuple, TypeVar

K = TypeVar("K", bound=Hashable)

_NOT_IN_NAMES = re.compile(r"\W", re.ASCII)

_JAVA_INHERITED = frozenset(
    "AllFields CachedSize Class DefaultInstanceForType DescriptorForType"
    " InitializationErrorString ParserForType SerializedSize UnknownFields".split()
)

_JAVA_KEYWORDS = frozenset(
    "abstract assert boolean break byte case catch char class const continue default"
    " do double else enum extends final finally float for goto if implements import"
    " instanceof int interface long native new package private protected public return"
    " short static strictfp super switch synchronized this throw throws transient try"
    " void volatile while".split()
)


def camel_case(name: str) -> str:
    """Java's: a letter after a digit or any other sign is a capital; the signs go."""
    words = re.findall(r"[0-9]+|[A-Za-z]+", name)
    return "".join(word[0].upper() + word[1:] for word in words)


def field_stem(name: str) -> str:
    stem = camel_case(name)
    return stem + "_" if stem in _JAVA_INHERITED else stem


def extension_name(name: str) -> str:
    camel = camel_case(name)
    if name[0].isalpha():
        camel = camel[0].lower() + camel[1:]
    return camel + "_" if camel in _JAVA_KEYWORDS else camel


def method_name(name: str) -> str:
    """grpc-java's: the first letter is small, and one after an underscore a capital."""
    first, *words = name[1:].split("_")
    camel = name[0].lower() + first + "".join(w[:1].upper() + w[1:] for w in words)
    return camel + "_" if camel in {*_JAVA_KEYWORDS, "false", "true"} else camel


class Namespace:
    """The names in one scope."""

    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self.taken = set(reserved)

    def is_free(self, name: str) -> bool:
        return (
            name not in self.taken
            and name.isidentifier()
            and not keyword.iskeyword(name)
            and not name.startswith("__")
        )

    def take(self, name: str) -> None:
        self.taken.add(name)

    def repaired(self, name: str) -> str:
        """The name without the faults that trailing underscores cannot mend."""
        name = _NOT_IN_NAMES.sub("_", name)
        if not name.strip("_"):
            return name if self.is_free(name) else "x" + name
        if name.startswith("__"):
            # Python would mangle it, or take it for a special name.
            return f"_{name.lstrip('_')}_"
        return "_" + name if name[0].isdigit() else name

    def claim(self, name: str) -> str:
        name = self.repaired(name)
        while not self.is_free(name):
            name += "_"
        self.take(name)
        return name

    def claim_all(self, wanted: Mapping[K, str]) -> dict[K, str]:
        """Settle one rank. The result does not depend on the order of `wanted`."""
        ranked = sorted(wanted.items(), key=lambda pair: (pair[1], str(pair[0])))
        settled = {}
        for key, name in ranked:
            if self.is_free(name):
                settled[key] = self.claim(name)
        for key, name in ranked:
            if key not in settled:
                settled[key] = self.claim(name)
        return settled

    def claim_names(self, names: Iterable[str], pattern: str = "{}") -> dict[str, str]:
        return self.claim_all({name: pattern.format(name) for name in names})


class EnumNamespace(Namespace):
    """The names in an `IntEnum`, which keeps some forms of name for itself."""

    def __init__(self, class_name: str, reserved: Iterable[str]) -> None:
        super().__init__(reserved)
        self._private = f"_{class_name}__"

    def is_free(self, name: str) -> bool:
        special = re.fullmatch(r"_[^_](.*[^_])?_", name) or name == "_"
        return super().is_free(name) and not (special or name.startswith(self._private))

    def repaired(self, name: str) -> str:
        name = super().repaired(name)
        return "x" + name if f"{name}__".startswith(self._private) else name


class Claimant(NamedTuple):
    """A field, or a oneof (numbered 0), that wants a stem for its accessors."""

    number: int
    name: str
    stem: str
    patterns: Collection[str]

    def methods(self, stem: str) -> set[str]:
        return {pattern.format(stem) for pattern in self.patterns}


def settle_stems(space: Namespace, claimants: Collection[Claimant]) -> dict[str, str]:
    """The stem of each. As in Java, fields whose accessors clash gain their numbers."""
    wanted = {each.name: each.methods(each.stem) for each in claimants}
    wishes = Counter(name for methods in wanted.values() for name in methods)
    settled = {}
    deferred = []
    for each in sorted(claimants, key=lambda each: (each.number, each.name)):
        methods = wanted[each.name]
        if each.number and any(wishes[name] > 1 for name in methods):
            deferred.append((each, f"{each.stem}{each.number}"))
        elif all(map(space.is_free, methods)):
            settled[each.name] = each.stem
            space.taken |= methods
        else:
            deferred.append((each, each.stem))
    for each, stem in deferred:
        while not all(map(space.is_free, each.methods(stem))):
            stem += "_"
        settled[each.name] = stem
        space.taken |= each.methods(stem)
    return settled
