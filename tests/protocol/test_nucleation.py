"""The adapter for the `nucleation` package, and the departures of docs/departures.md."""

import json
import os
import re
from pathlib import Path

import nucleation
import pytest

ROOT = Path(__file__).parents[2]
ADAPTER = "harness/protocol/adapters/nucleation_adapter.py"
ENGINES = ["mc-tick", "redpiler", "redpiler-optimised"]
DEPARTURES = sorted((ROOT / "corpus/cases/departures").glob("*.json"))
IS_CI = "REDSTEP_REQUIRE_SHARED" in os.environ


def engine_of(path):
    return max((name for name in ENGINES if path.name.startswith(name)), key=len)


def xyz(text):
    return tuple(map(int, text.split(",")))


@pytest.mark.parametrize("path", DEPARTURES, ids=lambda path: path.stem)
def test_departure_shows_without_the_adapter(path):
    case = json.loads(path.read_text())
    assert len(case["blocks"]) <= 15
    assert path.stem in (ROOT / "docs/departures.md").read_text()
    schematic = nucleation.Schematic.create(path.stem)
    for pos, state in case["blocks"].items():
        schematic.set_block_from_string(*xyz(pos), f"minecraft:{state}")
    *steps, last = case["steps"]
    [(pos, expected)] = last["expect"].items()

    if engine_of(path) == "mc-tick":
        modes = nucleation.TickSettleMode
        mode = modes.Placement if case.get("start") == "structure" else modes.InWorld
        simulation = nucleation.TickSimulation.from_schematic(schematic, mode, 0, 0, 0, "")
        for step in steps:
            if "use" in step:
                simulation.use_block(*xyz(step["use"]))
            elif "break" in step:
                simulation.place_block(*xyz(step["break"]), "minecraft:air")
            else:
                simulation.run(step["tick"])
        shown = simulation.get_block(*xyz(pos))
    else:
        optimised = engine_of(path) == "redpiler-optimised"
        world = nucleation.MchprsWorld.create_with_options(schematic, optimised, optimised)
        for step in steps:
            if "use" in step:
                world.on_use_block(*xyz(step["use"]))
            else:
                world.tick(step["tick"] // 2)
        world.flush()
        world.sync_to_schematic()
        shown = world.get_schematic().get_block_string(*xyz(pos))

    # In each of these the game changes or keeps one block, and the engine has the same block there.
    name = case["blocks"][pos].partition("[")[0]
    assert shown.startswith(f"minecraft:{name}[")
    assert shown != "minecraft:" + (expected if isinstance(expected, str) else expected["block"])


@pytest.mark.parametrize("engine", ENGINES)
def test_departures_show_through_the_adapter(desk, engine):
    paths = [path for path in DEPARTURES if engine_of(path) == engine]
    result = desk.redstep("replay", *paths, "--engine", desk.python_engine(ADAPTER, engine))
    assert f"0 of {len(paths)} passed, {len(paths)} failed\n" in result.stdout
    assert "crashed" not in result.stdout


@pytest.mark.parametrize(("engine", "level"), [("mc-tick", "exact"), ("redpiler", "order-free")])
def test_short_campaign(desk, engine, level):
    under_test = ["--engine", desk.python_engine(ADAPTER, engine), "--strictness", level]
    options = ["--seed", 1, "--cases", 40, "--shrink-time", 0.5, "--json"]
    result = desk.redstep("fuzz", *options, *under_test)
    *findings, summary = map(json.loads, result.stdout.splitlines())
    assert result.returncode == 1, result
    assert summary["passed"] > 0
    assert {finding["check"] for finding in findings} <= {"lockstep", "unwatched"}
    assert desk.redstep("replay", "findings").returncode == 0
    assert f"0 of {len(findings)} passed" in desk.redstep("replay", "findings", *under_test).stdout


@pytest.mark.parametrize("engine", ENGINES[:2])
def test_scores_on_the_recordings_are_those_in_the_docs(desk, engine):
    recordings = ROOT.parent / "shared/recordings"
    if not IS_CI and not recordings.exists():
        pytest.skip("needs ../shared")
    result = desk.redstep("replay", recordings, "--engine", desk.python_engine(ADAPTER, engine))
    score = re.search(r"(\d+) of 136 passed, (\d+) failed, (\d+) skipped", result.stdout)
    row = " | ".join([f"`{engine}`", *score.groups()])
    assert row in (ROOT / "docs/departures.md").read_text()
