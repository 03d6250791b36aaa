"""Builds a site with the real command, and reads its pages back."""

import functools
import html
import posixpath
import re

from tests.support.bindings import orbuilder


def text_of(markup):
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", markup)).split())


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.pages = {
            path.relative_to(folder).as_posix(): path.read_text("utf-8")
            for path in sorted(folder.rglob("*.html"))
        }

    def class_pages(self):
        """The path of each module's and class's page, by the names in its title."""
        return dict(self._class_pages)

    @functools.cached_property
    def _class_pages(self):
        found = {}
        for path, page in self.pages.items():
            title = re.search(r"<title>(.*?)</title>", page)[1]
            if re.search("<dt>Schema</dt>", page) and not re.search(
                "<h1>.*>service<", page
            ):
                name, _, module = title.rpartition(" · ")
                found[module, name] = path
        return found

    def members(self, path):
        """The text of each member's signatures, by its name."""
        found = re.findall(
            r'<li id="([\w.]+)">(.*?)(?:<p|</li>)', self.pages[path], re.S
        )
        return {
            name: list(map(text_of, item.split("</code>")[:-1])) for name, item in found
        }

    def section(self, path, anchor):
        found = re.search(
            f'id="{anchor}">(.*?)(<h2 id|<section id|</main>)', self.pages[path], re.S
        )
        return found[1] if found else ""

    def group(self, path, anchor):
        """The text of a field, an enum value or an rpc."""
        found = self.pages[path].split(f'id="{anchor}">')[1]
        return text_of(found.partition("</section>")[0])

    def fact(self, path, term):
        found = re.search(f"<dt>{term}</dt><dd>(.*?)</dd>", self.pages[path], re.S)
        return found[1]

    def classes(self, path, anchor):
        """The classes that a section lists."""
        terms = re.findall(r"<dt>(.*?)</dt>", self.section(path, anchor))
        links = (re.findall(r'href="([^"]*)\.html"', term) for term in terms)
        return {name for listed in links for name in listed}

    def uses(self, path, kind):
        """Each owner and member that a section of a "Uses of" page lists."""
        section = self.section(path, f"uses-{kind}")
        return set(re.findall(r'href="([^"]*)\.html#(\w+)"><b>', section))

    def switch(self, path):
        """Where the switch leads, by the module that it names."""
        menu = re.search(
            r'<details class="switch">.*?</details>', self.pages[path], re.S
        )
        links = re.findall(
            r'<a (?:class="lacking" )?href="([^"]*)"[^>]*>(\S+)',
            menu[0] if menu else "",
        )
        return {module: _resolve(path, href) for href, module in links}

    def broken_links(self):
        ids = {p: re.findall(r' id="([^"]*)"', page) for p, page in self.pages.items()}
        broken = [
            (path, "repeated id")
            for path in ids
            if len(set(ids[path])) < len(ids[path])
        ]
        known = {f"{path}#{each}" for path in ids for each in ids[path]} | set(ids)
        known |= {f"assets/{path.name}" for path in (self.folder / "assets").iterdir()}
        for path, page in self.pages.items():
            for href in set(re.findall(r' (?:href|src)="([^"]*)"', page)) - {"data:,"}:
                # A comment may link to the web. `visit` checks that nothing loads.
                if _resolve(path, href) not in known and not _is_on_the_web(href):
                    broken.append((path, href))
        return broken


def _is_on_the_web(href):
    return href.startswith(("http://", "https://"))


def _resolve(path, href):
    if href.startswith("#"):
        return path + href
    return _joined(path.rpartition("/")[0], href)


@functools.lru_cache(maxsize=4096)
def _joined(folder, href):
    return posixpath.normpath(posixpath.join(folder, href))


def build_site(scratch, *arguments, **options):
    result = orbuilder("docs", *arguments, "-o", scratch / "site", **options)
    assert result.returncode == 0, result.stderr
    return Site(scratch / "site")
