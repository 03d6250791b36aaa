"""A service's API: many packages with one file name, and long lists of results."""

import html
import inspect
import re
from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from orbuilder.model.types import module
from orbuilder.site.services import bound_names
from tests.site.browsers import UNCOVERED, expect_address, search
from tests.site.reading import build_site, text_of
from tests.support.bindings import generate, write_files

LONG = "the_time_that_a_job_may_wait_in_a_queue_before_any_worker_has_picked_it_up"
ROW = "".join(f"string start_job_{n} = {n};" for n in range(1, 61))
HOLDERS = "".join(f"Item item_{n} = {n};" for n in range(1, 91))
SCHEMAS = {
    "common/v1/message": """
        // (-- api-linter: core::0140=disabled
        //     Meant so. --)
        // Bytes with a name.
        message Payload { enum Kind { RAW = 0; } Kind kind = 1; }
        message Item { message Part {} }
    """,
    "enums/v1/common": "enum Colour { RED = 0; }",
    "jobs/v1/message": f"""
        import "common/v1/message.proto";
        message Job {{
          map<string, common.v1.Payload> memo = 1;
          Job parent = 2;
          oneof outcome {{ common.v1.Payload result = 3; string failure = 4; }}
          repeated common.v1.Item.Part {LONG} = 5;
        }}
        message Item {{ string common_name = 1; }}
        message Iterator {{}}
        message Row {{ {ROW} }}
        message Shelf {{ {HOLDERS} }}
        message StartJobNow {{ option deprecated = true; }}
        message StartJobExecutionRequest {{ Job start_job = 1; }}
    """,
    "jobs/v1/service": """
        import "common/v1/message.proto";
        import "jobs/v1/message.proto";
        // Runs jobs. In order.
        service Jobs {
          // Starts one. Or not.
          rpc StartJobExecution(StartJobExecutionRequest) returns (Item);
          rpc Swap(common.v1.Item.Part) returns (Item);
          rpc Watch(stream Iterator) returns (stream Job);
          rpc AddToServer(Job) returns (stream common.v1.Payload);
        }
    """,
}
COMMON, JOBS = "common.v1.MessageProto", "jobs.v1.MessageProto"
SERVICE = "jobs.v1.ServiceProto/Jobs.html"


@pytest.fixture(scope="module")
def both(tmp_path_factory):
    scratch, files = tmp_path_factory.mktemp("services"), {}
    for path, text in SCHEMAS.items():
        *folders, name = path.split("/")
        files[f"{path}.proto"] = (
            f'syntax = "proto3"; package {".".join(folders)};'
            f' option java_outer_classname = "{name.title()}Proto";\n{text}'
        )
    source = write_files(scratch / "in", files)
    package = generate(scratch, source, "--grpc")
    return build_site(scratch, source, "--package", package.__name__), package


@pytest.fixture
def site(both):
    return both[0]


def test_the_import_of_each_class_binds_the_name_that_its_page_uses(site):
    for (home, name), path in site.class_pages().items():
        exec(text_of(site.fact(path, "Import").partition("<small")[0]), scope := {})
        if name:
            found = eval(name, scope)
            assert (found.__qualname__, found.__module__.partition(".")[2]) == (
                name,
                home,
            )
        assert "MessageProto" not in scope, "two modules have that name"


def test_a_server_that_is_copied_from_the_page_runs(both):
    site, package = both
    page, scope = site.pages[SERVICE], {}
    exec(text_of(site.fact(SERVICE, "Stubs")), scope)
    for lines in re.findall(r'<pre class="imports">(.*?)</pre>', page, re.S):
        exec(html.unescape(lines), scope)
    stubs, listed = scope["JobsGrpc"], site.members(SERVICE)
    assert stubs is package.jobs.v1.JobsGrpc
    for rpc in stubs.getServiceDescriptor().methods:
        name = rpc.name[0].lower() + rpc.name[1:]
        declared = inspect.signature(getattr(stubs.JobsImplBase, name)).parameters
        for handler in listed.pop(name)[:2]:
            exec(handler, scope)
            assert list(inspect.signature(scope[name]).parameters) == list(declared)
            request, _, response = scope[name].__annotations__.values()
            for hint, kind in ((request, rpc.input_type), (response, rpc.output_type)):
                [cls] = getattr(hint, "__args__", [hint])
                assert cls.getDescriptor().full_name == kind.full_name
    offered = inspect.getmembers(stubs, callable)
    assert set(listed) == {f"JobsGrpc.{name}" for name, _ in offered if name[0] != "_"}


def test_of_two_messages_with_one_name_the_same_one_always_has_the_alias():
    refs = [module(f"m{n}").child("Item") for n in range(8)]
    methods = [SimpleNamespace(request=ref, response=ref) for ref in refs]
    names = bound_names(SimpleNamespace(methods=methods, module="JobsGrpc"))
    assert [names[ref] for ref in refs] == ["Item" + "_" * n for n in range(8)]


def test_the_home_page_lists_services_and_a_service_its_rpcs(site):
    home = text_of(site.section("index.html", "home-services"))
    assert home == "ServicesJobs jobs.v1.Jobs, 4 rpcsRuns jobs."
    summary = text_of(site.section(SERVICE, "member-summary"))
    assert summary == "Summary AddToServer StartJobExecutionStarts one. Swap Watch"
    assert site.broken_links() == []


def test_uses_open_with_the_fields_and_the_rpcs_at_any_depth(site):
    def rows(name, kind):
        section = site.section(f"{COMMON}/{name}-uses.html", f"uses-{kind}")
        found = re.findall("<dt>(.*?)</dt><dd>(.*?)</dd>", section)
        return {text_of(a): re.findall(r">([\w.]+)</code>", b) for a, b in found}

    page = site.pages[f"{COMMON}/Payload-uses.html"]
    assert re.findall('<section id="uses-(\\w+)', page)[:2] == ["fields", "rpcs"]
    assert list(rows("Payload", "fields")) == ["Job.memo", "Job.result"]
    assert rows("Payload.Kind", "rpcs") == {
        "Jobs.StartJobExecution": ["request.start_job.memo.kind"],
        "Jobs.Watch": ["response.memo.kind"],
        "Jobs.AddToServer": ["request.memo.kind", "response.kind"],
    }
    assert rows("Item", "rpcs") == {}


@pytest.mark.parametrize("name", ["Job", "Job.Builder", "JobOrBuilder"])
def test_a_oneof_lists_its_fields(site, name):
    text = site.group(f"{JOBS}/{name}.html", "oneof-outcome")
    assert "these fields: result: Payloadfailure: str " in text


def test_a_module_lists_its_messages_before_its_diagrams(site):
    page = site.pages[f"{COMMON}/index.html"]
    assert page.index('id="module-enums"') < page.index("<svg")
    assert "<dd>Bytes with a name.</dd>" in page


def test_search_puts_rpcs_and_types_first_and_what_is_deprecated_last(visit, site):
    page = visit("index.html", site)
    found = search(page, "start job")
    assert found.addresses[:2] == [
        f"{SERVICE}#startJobExecution",
        f"{JOBS}/StartJobExecutionRequest.html",
    ]
    assert not [text for text in found.texts if "deprecated" in text]
    assert search(page, "StartJobNow").addresses[0] == f"{JOBS}/StartJobNow.html"
    # A string field has a property, a constant, two getters, two setters and `clear`.
    assert search(page, "Row.start_job").note == f"The first 40 of {60 * 7} results"
    assert search(page, "Row.start_job_60").note == "7 results"


def test_search_tells_modules_apart_and_finds_stubs_and_methods(visit, site):
    page = visit("index.html", site)
    modules = [f"{COMMON}/index.html", f"{JOBS}/index.html"]
    assert search(page, "MessageProto").addresses == modules
    for query, first in {
        "common.v1": modules[0],
        "common/v1/message.proto": modules[0],
        "jobs.v1.Item": f"{JOBS}/Item.html",
        "JobsBlockingStub": f"{SERVICE}#JobsGrpc.JobsBlockingStub",
        "JobsImplBase": f"{SERVICE}#JobsGrpc.JobsImplBase",
        "JobsStub.swap": f"{SERVICE}#swap",
        "Jobs/Watch": f"{SERVICE}#watch",
        "/jobs.v1.Jobs/StartJobExecution": f"{SERVICE}#startJobExecution",
    }.items():
        assert search(page, query).addresses[0] == first, query


def test_no_heading_covers_a_linked_member_on_a_phone(visit, site):
    name = "clear" + LONG.title().replace("_", "")
    page = visit(f"{JOBS}/Job.Builder.html#{name}", site, size=(320, 480))
    for selector in (f"#field-{LONG} h3", f"#{name}"):
        page.wait_for_function(UNCOVERED, arg=page.query_selector(selector))


def test_a_long_page_lays_out_only_the_part_that_is_linked_or_read(visit, site):
    page = visit(f"{JOBS}/Row.Builder.html#clearStartJob42", site)
    for selector in ("#field-start_job_42 h3", "#clearStartJob42"):
        page.wait_for_function(UNCOVERED, arg=page.query_selector(selector))
    far = page.locator("#setStartJob57")
    assert not far.evaluate("e => e.checkVisibility({ contentVisibilityAuto: true })")
    far.evaluate("member => member.scrollIntoView()")
    page.wait_for_function(UNCOVERED, arg=far.element_handle())
    assert page.evaluate("currentAnchor()") == "#setStartJob57"


def test_a_link_to_a_heading_below_a_long_list_shows_the_heading(visit, site):
    page = visit(f"{JOBS}/Item-uses.html", site)
    page.click('a[href="#uses-rpcs"]')
    page.evaluate("""async () => {
      for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame);
    }""")
    assert page.locator("#uses-rpcs h2").evaluate(UNCOVERED)


def test_reload_and_back_return_to_the_reader_s_place(visit, site):
    def expect_place():
        page.wait_for_function(f"!window.isOld && Math.abs({top} - {before}) < 2")

    top = "window.setStartJob57?.getBoundingClientRect().top"
    page = visit(f"{JOBS}/Row.Builder.html#getStartJob2", site)
    # Through the fields above it, whose real heights a new page will not know.
    before = page.evaluate(f"""async () => {{
          for (const n of [42, 47, 52, 57, 57]) {{
            window["setStartJob" + n].scrollIntoView();
            await new Promise((f) => requestAnimationFrame(() => setTimeout(f)));
          }}
          window.isOld = true;
          return {top};
        }}""")
    page.reload()
    expect_place()
    page.locator('.summary a[href="#getStartJob9"]').dispatch_event("click")
    expect(page.locator("#getStartJob9")).to_be_in_viewport()
    page.go_back()
    expect_place()
    page.locator(".home").dispatch_event("click")
    expect_address(page, "index.html")
    page.go_back()
    expect_place()
