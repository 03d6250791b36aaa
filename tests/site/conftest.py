import pytest

from tests.site.browsers import PLAIN, chromium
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


@pytest.fixture(scope="session")
def every(tmp_path_factory):
    """The site of every bundled release."""
    return build_site(tmp_path_factory.mktemp("every"), "--onnx", "all")


# Not for the session: Playwright runs an event loop, and other tests start their own.
@pytest.fixture(scope="package")
def tab():
    """One for all tests, since a new tab costs more than most of them do."""
    with chromium(pytest.skip, PLAIN) as launched:
        yield launched.new_page()


@pytest.fixture
def visit(tab, shipped):
    """Opens a page. A console message or a request beyond the site fails the test."""
    roots, faults, requests = {"data:"}, [], []
    listeners = {
        "console": lambda message: faults.append(message.text),
        "pageerror": lambda error: faults.append(str(error)),
        "request": lambda request: requests.append(request.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def visit(path, site=shipped, size=(1024, 600)):
        address = f"{site.folder.as_uri()}/{path}"
        # A test begins with a new document, even on the page where the last one ended.
        if not requests and tab.url.partition("#")[0] == address.partition("#")[0]:
            tab.goto("about:blank")
        roots.add(site.folder.as_uri())
        if tuple(tab.viewport_size.values()) != size:
            tab.set_viewport_size({"width": size[0], "height": size[1]})
        tab.goto(address)
        return tab

    yield visit
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []
    assert [url for url in requests if not url.startswith(tuple(roots))] == []
