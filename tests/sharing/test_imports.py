"""The first imports of packages that share a runtime."""

import sys

import pytest

THREADS = """
import importlib, sys
from concurrent.futures import ThreadPoolExecutor
names = ["geo.PlaceOuterClass", "shop.OrderOuterClass", "base.MoneyOuterClass"]
import google.protobuf.descriptor_pb2
sys.setswitchinterval(1e-5)
for turn in range(9):
    with ThreadPoolExecutor() as pool:
        order = names[turn % 3 :] + names[: turn % 3]
        list(pool.map(importlib.import_module, order))
    geo, shop, base = map(sys.modules.get, names)
    assert shop.Order(prices=[base.Money(cents=2)]).prices[0].cents == 2
    assert sys.modules["geo"].Message is sys.modules["shop"].Message
    for name in list(sys.modules):
        if name.startswith(("geo", "shop", "base", "_orbuilder")):
            del sys.modules[name]
"""


def test_threads_may_make_them(team):
    team.python(THREADS)


@pytest.mark.parametrize("missing", ["base", "base/_runtime/unknown.py"])
def test_one_that_failed_can_be_tried_again(project, missing):
    (project / missing).rename(project / "away")
    project.python(f"""
import importlib, os
try:
    import shop
except ImportError:
    os.rename("away", "{missing}")
    importlib.invalidate_caches()
assert not os.path.exists("away")
import shop, geo
assert shop.OrderOuterClass.Order.parseJson('{{"prices": [{{}}]}}').prices[0].cents == 0
assert geo.Message is shop.Message
""")


def test_an_extern_from_another_version_is_refused_but_runs_alone(project):
    path = "base/_runtime/contents.py"
    text = (project / path).read_text().replace('RUNTIME = "', 'RUNTIME = "0')
    script = "import geo, base; print(base.Message is geo.Message); import shop"
    done = project.write({path: text}).spawn(sys.executable, "-c", script)
    assert done.stdout == "False\n"
    assert done.stderr.splitlines()[-1] == (
        "ImportError: shop and its extern base are from different versions of"
        " orbuilder; regenerate base and then shop with one version"
    )
