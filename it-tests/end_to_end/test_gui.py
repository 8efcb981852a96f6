"""The page, in Debian's Chromium.  Its pictures go to build/screenshots."""

import itertools
import re
import shutil

import pytest
from network import PATIENCE, VIRTUAL
from playwright.sync_api import expect, sync_playwright
from views import ADMIN, GOOD, SINK, URL, VIEWER

from weir_build.steps import BUILD

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture
def visit():
    """Fails a test whose page has a fault, or asks for anything outside Weir."""
    faults = []

    def open_page(auth=ADMIN, scheme="light"):
        page = browser.new_page(
            http_credentials={"username": auth[0], "password": auth[1]},
            viewport={"width": 1440, "height": 1000},
            color_scheme=scheme,
        )
        page.on("pageerror", faults.append)
        page.on("request", lambda each: each.url.startswith(URL) or faults.append(each.url))
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(f"{URL}/ui")
        return page

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield open_page
    assert faults == []


def card(page, title):
    return page.get_by_role("region", name=title, exact=True)


def press(where, name):
    where.get_by_role("button", name=name, exact=True).click()


def picture(page, name):
    page.screenshot(path=BUILD / f"screenshots/{name}.png")


def test_write_fix_apply_watch_and_drain(net, visit):
    page = visit()
    expect(page.get_by_text("There is no pipeline yet.")).to_be_visible()
    press(page, "New pipeline")
    page.get_by_label("Name").fill("overheating")
    editor = page.get_by_label("EPL")
    editor.get_by_text("having").click()
    editor.press("End")
    editor.press("Backspace")
    editor.press_sequentially(" and sensr != ''")
    expect(page.get_by_role("alert")).to_contain_text("line 7, column 44")
    expect(page.locator(".cm-lintRange-error")).to_have_text("sensr")
    picture(page, "error")
    for _ in " and sensr != ''":
        editor.press("Backspace")
    expect(card(page, "Preview").get_by_role("group", name="window")).to_contain_text("on s")
    expect(page.get_by_role("alert")).to_have_count(0)
    assert net.api.pipelines() == []

    press(page, "Apply")
    pipeline = card(page, "overheating")
    expect(pipeline.get_by_text("running")).to_be_visible()
    producer = net.produce(lambda n: f"boiler-{n % 8},{n},{87 + n % 8 + n % 7 / 4}", rate=2000)
    window = pipeline.get_by_role("group", name="window")
    expect(window).to_contain_text(re.compile(r"on s1[1-9].* in, [1-9].* out"))
    expect(card(page, "Live events")).to_contain_text('{"sensor":"boiler-')
    expect(card(page, "Topology")).to_contain_text(re.compile(r"[1-9][\d.]* k?B/s"))
    expect(card(page, "Traffic saved")).to_contain_text(re.compile(r"9\d%"))

    press(page, "Switch s1")
    press(page, "Drain")
    expect(window).to_contain_text("on s2")
    expect(page.get_by_role("button", name="Switch s2")).to_contain_text("window")
    expect(card(page, "Recent moves")).to_contain_text("s1 was drained")
    press(page, "Close")
    page.get_by_label("Event", exact=True).fill("new,1,99")
    press(page, "Trace")
    expect(page.get_by_role("status")).to_contain_text("on s2: absorbed")
    picture(page, "story")
    producer.close()  # Without a pipeline, its events would queue up in ONOS.
    press(page, "Remove")
    expect(page.get_by_text("There is no pipeline yet.")).to_be_visible()


def test_names_and_events_stay_text(net, visit):
    markup = "<img src=x onerror=alert(1)>"
    net.apply(f"""@Source({VIRTUAL}) create schema T(k string);
        @Name('{markup}') {SINK} select * from T""")
    net.produce(lambda _: markup)
    page = visit(VIEWER)
    page.get_by_title("test", exact=True).click()
    expect(card(page, "Live events").locator("code").first).to_have_text(markup)
    expect(page.get_by_label("Stream")).to_have_value(markup)
    expect(page.locator("img")).to_have_count(0)
    for name in ("Remove", "New pipeline"):
        expect(page.get_by_role("button", name=name)).to_be_disabled()


def test_another_writer_and_a_lost_connection_lose_no_text(net, visit):
    net.apply(GOOD)
    page = visit()
    page.get_by_title("test", exact=True).click()
    press(page, "Edit")
    mine = GOOD.replace("(10)", "(11)")
    page.get_by_label("EPL").fill(mine)
    page.context.set_offline(True)
    expect(page.get_by_text("What you see is out of date.")).to_be_visible()
    page.context.set_offline(False)
    net.apply(GOOD.replace("(10)", "(12)"))
    press(page, "Apply")
    expect(page.get_by_text("the pipeline 'test' has changed")).to_be_visible()
    press(page, "Overwrite")
    expect(card(page, "test")).to_be_visible()
    assert net.api.epl("test") == mine


def test_capacity_and_rules(net, visit):
    page = visit()
    press(page, "Switch s2")
    page.get_by_label("bytes of state").fill("5000")
    press(page, "Set capacity")
    page.get_by_text("Single rules: 0").click()
    press(page, "Add rule")
    expect(page.get_by_text("set_max:100: in 0")).to_be_visible()
    assert net.api.network()["switches"][1]["capacity"]["stateBytes"] == 5000
    press(page, "Delete")
    expect(page.get_by_text("Single rules: 0")).to_be_visible()


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_twenty_pipelines_on_a_fat_tree_are_legible(tree, visit, scheme):
    for n in range(20):
        tree.apply(
            GOOD.replace("(10)", f"({n + 2})").replace("10.0.0.3", f"10.0.0.{n % 16 + 1}"),
            f"plant {n:02} totals",
        )
    for host in (1, 7):
        tree.produce(lambda n: f"k{n % 5},1", rate=100, host=host)
    page = visit(scheme=scheme)
    topology = card(page, "Topology")
    expect(topology.locator(".rate").first).to_be_visible()
    expect(page.get_by_title("plant 19 totals", exact=True)).to_be_in_viewport()
    picture(page, f"fat-tree-{scheme}")
    boxes = [each.bounding_box() for each in topology.locator("rect").all()]
    assert len(boxes) == 20
    for one, other in itertools.combinations(boxes, 2):
        assert (
            abs(one["x"] - other["x"]) > one["width"] or abs(one["y"] - other["y"]) > one["height"]
        )
    for name in topology.locator(".name").all():
        expect(name).to_be_in_viewport()
        assert name.bounding_box()["height"] >= 12
    page.get_by_title("plant 13 totals", exact=True).click()
    expect(card(page, "Live events")).to_contain_text("total")
    picture(page, f"fat-tree-pipeline-{scheme}")


def test_processors_and_slices_are_set_up_and_changed(net, visit):
    page = visit()
    slices, processors = card(page, "Slices"), card(page, "Processors")
    for label, text in {"name": "red", "ports": "s1/1, s2/1", "operators": "many"}.items():
        slices.get_by_label(label).fill(text)
    press(slices, "Save")
    expect(slices.get_by_role("alert")).to_contain_text("operators must be a whole number")
    slices.get_by_label("operators").fill("9")
    press(slices, "Save")
    expect(slices).to_contain_text("0 of 9 operators")
    press(slices, "Change")
    slices.get_by_label("vlans").fill("5")
    press(slices, "Save")
    expect(slices.get_by_role("cell", name="5", exact=True)).to_be_visible()
    assert len(net.api.configuration()["slices"]["red"]["ports"]) == 2

    for label, text in {"name": "adder", "function": "add", "address": "10.0.0.3:7000"}.items():
        processors.get_by_label(label).fill(text)
    press(processors, "Save")
    expect(processors).to_contain_text("does not send an empty datagram back")
    card(page, "Tunnels").scroll_into_view_if_needed()
    picture(page, "facilities")
    press(processors, "Remove")
    expect(processors).to_contain_text("A processor is a program")
