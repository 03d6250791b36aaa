import pytest

from tests.site.browsers import chromium
from tests.site.reading import build_site
from tests.support.bindings import ROOT, write_files

OUTDATED = """
syntax = "proto2";
message Box {
  option deprecated = true;
}
message Shelf {
  optional Box old_box = 1 [deprecated = true];
  optional Box new_box = 2;
  message Hook { option deprecated = true; }
}
enum Wood { OAK = 0; ELM = 1 [deprecated = true]; }
service Store {
  rpc Fetch(Shelf) returns (Shelf) { option deprecated = true; }
}
"""


@pytest.fixture(scope="session")
def shipped(tmp_path_factory):
    """The site of every shipped module, from the project's own targets."""
    return build_site(tmp_path_factory.mktemp("shipped"), cwd=ROOT)


@pytest.fixture(scope="session")
def outdated(tmp_path_factory):
    """A site with one deprecated declaration of each kind."""
    scratch = tmp_path_factory.mktemp("outdated")
    return build_site(scratch, write_files(scratch / "in", {"old.proto": OUTDATED}))


@pytest.fixture(scope="module")
def browser():
    with chromium(pytest.skip) as launched:
        yield launched


@pytest.fixture
def visit(browser, shipped):
    """Opens a page. A console message or a request beyond the site fails the test."""
    page = browser.new_page()
    roots, faults, requests = {"data:"}, [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def visit(path, site=shipped):
        roots.add(site.folder.as_uri())
        page.goto(f"{site.folder.as_uri()}/{path}")
        return page

    yield visit
    page.close()
    assert faults == []
    assert [url for url in requests if not url.startswith(tuple(roots))] == []
