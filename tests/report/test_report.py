"""Drives the HTML report in headless Chromium, and reads waveforms back with pyvcd."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from vcd.reader import TokenKind, tokenize

REDSTEP = os.environ.get("REDSTEP", "build/redstep")
PULSE = "corpus/cases/quirks/repeater-pulse-end-priority.json"
ONE_OF_EACH_FAMILY = """
    glass redstone_wire repeater comparator redstone_torch redstone_wall_torch redstone_lamp
    redstone_block lever oak_button oak_pressure_plate light_weighted_pressure_plate observer target
    oak_door oak_trapdoor oak_fence_gate note_block copper_bulb rail powered_rail detector_rail
    oak_fence glass_pane cobblestone_wall oak_leaves piston sticky_piston[facing=up] piston_head
    slime_block honey_block barrel shulker_box chest hopper dropper crafter furnace
"""
CHROMIUM_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


def redstep(*arguments):
    return subprocess.run([REDSTEP, *map(str, arguments)], capture_output=True, text=True)


def write_case(folder: Path, **keys) -> Path:
    path = folder / "case.json"
    path.write_text(json.dumps({"format": 1, **keys}))
    return path


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    assert chromium, "these tests need chromium on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=CHROMIUM_FLAGS)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a report, and fails the test if its script fails or it fetches anything."""
    page = browser.new_page()
    troubles = []
    page.on("pageerror", lambda error: troubles.append(error))
    page.on("console", lambda message: troubles.append(message.text))
    page.on("request", lambda request: request.is_navigation_request() or troubles.append(request))

    def open_it(case, *options, status):
        output = tmp_path / "report.html"
        result = redstep("report", case, "-o", output, *options)
        assert result.returncode == status, result.stderr
        page.goto(output.as_uri())
        return page

    yield open_it
    page.close()
    assert troubles == []


def test_opens_on_the_difference_and_the_keyboard_drives_it(open_report):
    page = open_report(PULSE, "--engine", "faulty:pulse-end-unbooked", "--ticks", 8, status=1)
    assert "differ at step 4, tick 2, position 0,1,0" in page.inner_text("#headline")
    assert page.inner_text("#moment") == "tick 2"
    assert "REP-3" in page.inner_text("#causes")
    assert "0,1,0" in page.locator("#queue tr.differs").first.inner_text()

    page.keyboard.press("Shift+ArrowRight")
    assert page.inner_text("#moment") == "tick 4"
    assert "powered=false" in page.inner_text("#left .cell-text")
    assert "powered=true" in page.inner_text("#right .cell-text")
    assert page.locator("#right .ring.differs").get_attribute("data-at") == "0,1,0"
    assert page.locator('[data-wave="0,1,0"] .second').get_attribute("d") != ""

    page.keyboard.press("Home")
    assert page.locator(".ring.differs").count() == 0
    page.focus("#slider")
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#moment") == "tick 0, then set -1,1,0 to redstone_block"
    page.keyboard.press("d")
    assert page.inner_text("#moment") == "tick 2"

    page.click('#left .cell[data-at="1,1,0"]')
    assert "Causes at 1,1,0" in page.inner_text("#causes h2")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowDown")
    assert page.locator("#left .layers svg").get_attribute("data-y") == "0"


def test_a_cases_own_words_stay_text(open_report, tmp_path):
    name, note = "</script><b>", "<!-- <script> /*DATA*/ <img src=x> &amp;"
    case = write_case(tmp_path, name=name, note=note, blocks={"0,0,0": "stone"})
    page = open_report(case, status=0)
    assert (page.inner_text("#name"), page.inner_text("#note")) == (name, note)
    assert page.locator("header b, img").count() == 0
    assert "agree" in page.inner_text("#headline")


def test_a_large_build_opens_where_the_sides_differ(open_report, tmp_path):
    case = json.loads(Path(PULSE).read_text())
    case["blocks"] |= {f"{x},0,{z}": "stone" for x in range(-300, 40) for z in range(-50, 10)}
    case["steps"].insert(0, {"tick": 5000})
    page = open_report(
        write_case(tmp_path, **case), "--engine", "faulty:pulse-end-priority", status=1
    )
    assert page.inner_text("#moment") == "tick 5002"
    assert "showing -20,0,-30 to 19,1,9" in page.inner_text("#facts")
    ring, panel = (page.locator(f"#left {part}").bounding_box() for part in (".differs", ".layers"))
    for start, size in (("x", "width"), ("y", "height")):
        assert panel[start] <= ring[start] <= panel[start] + panel[size] - ring[size]


def test_draws_every_family_of_blocks(open_report, tmp_path):
    names = ONE_OF_EACH_FAMILY.split()
    blocks = {f"{index % 8},0,{index // 8}": name for index, name in enumerate(names)}
    page = open_report(write_case(tmp_path, blocks=blocks), status=0)
    drawn = page.locator("#left .cell").evaluate_all("cells => cells.map(c => c.getBBox().width)")
    assert len(drawn) == len(names) and min(drawn) > 0
    assert "undefined" not in page.inner_html("main")


def test_an_engine_that_hangs_still_gets_a_report(open_report):
    case = "corpus/cases/faults/self-link-hang.json"
    page = open_report(case, "--engine", "faulty:self-link-hang", status=1)
    assert "timed out" in page.inner_text("#headline")
    page.keyboard.press("End")
    assert "the engine timed out" in page.inner_text("#right h2")


def test_waveforms_are_read_by_an_independent_parser(tmp_path):
    dump = tmp_path / "waves.vcd"
    assert redstep("run", PULSE, "--ticks", 8, "--vcd", dump).returncode == 0
    names, waves, now = {}, {}, None
    with dump.open("rb") as file:
        for token in tokenize(file):
            if token.kind is TokenKind.VAR:
                names[token.data.id_code] = token.data.reference
            elif token.kind is TokenKind.CHANGE_TIME:
                now = token.data
            elif token.kind in (TokenKind.CHANGE_VECTOR, TokenKind.CHANGE_STRING):
                waves.setdefault(names[token.data.id_code], []).append((now, token.data.value))
    assert waves == {
        "redstone_block_m1_1_0": [(0, 0), (25, 15), (26, 0)],
        "block_m1_1_0": [(0, "air"), (25, "redstone_block"), (26, "air")],
        "repeater_0_1_0": [(0, 0), (100, 15), (200, 0)],
        "repeater_1_1_0": [(0, 0), (200, 15), (300, 0)],
    }
    assert now == 450
