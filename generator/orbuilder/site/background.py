"""What a site says about a package beyond what is in its schemas."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ..model.types import TypeRef


class Event(NamedTuple):
    """What a release did to a declaration."""

    verb: Literal["Added", "Changed", "Moved", "Removed"]
    release: str
    before: str = ""
    after: str = ""


class SourceModule(NamedTuple):
    """A module of functions, which the site describes from its source."""

    name: str
    files: Mapping[str, str]
    """Its own text and that of the files that it imports, by path in the package."""
    stand_ins: Mapping[str, TypeRef]
    """The class to show for each protocol that its annotations name."""
    beside: str
    """A schema's module that is in the same output folder."""
    also_takes: tuple[Mapping[str, TypeRef], ...] = ()
    """The same for each other module whose classes match those protocols."""


class Lead(NamedTuple):
    """The module that a reader should import, where several declare the same types."""

    module: str
    advice: str
    """Why, and when to import another, for the home page."""
    warnings: Mapping[str, str]
    """For the pages of each module whose classes do not mix with its own."""

    @property
    def ref(self) -> TypeRef:
        return TypeRef("schema", module=self.module)


@dataclass(frozen=True)
class Background:
    """Each mapping is by the name of a module, and need not have them all."""

    releases: Mapping[str, str] = field(default_factory=dict)
    purposes: Mapping[str, str] = field(default_factory=dict)
    histories: Mapping[str, Mapping[str, tuple[Event, ...]]] = field(
        default_factory=dict
    )
    """And then by a declaration's full name."""
    source_modules: tuple[SourceModule, ...] = ()
    lead: Lead | None = None
    synonyms: Mapping[str, str] = field(default_factory=dict)
    """What to search for in place of each name that another library uses."""
    packages: Mapping[str, str] = field(default_factory=dict)
    """By folder, the package to import its modules from, if the user names none."""
