"""Holds `redstep convert` and the case schema to independent libraries."""

import json
import math
import os
import subprocess
from pathlib import Path
from typing import Any

import jsonschema
import litemapy
import nbtlib
import pytest

ROOT = Path(__file__).resolve().parents[2]
FULL = ROOT / "tests/formats/samples/every-key.json"
CASE = json.loads(FULL.read_text(encoding="utf-8"))
HOPPER_ITEMS = [{"id": "minecraft:ender_pearl", "count": 16, "Slot": 4}]
Blocks = dict[tuple[int, ...], str]


def run(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [os.environ["REDSTEP"], "convert", *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def convert(source: Path, target: Path, *options: str) -> Path:
    done = run(source, target, *options)
    assert done.returncode == 0, done.stderr
    return target


def spelled(name: str, properties: Any) -> str:
    pairs = ",".join(f"{key}={value}" for key, value in sorted(dict(properties).items()))
    return name.removeprefix("minecraft:") + (f"[{pairs}]" if pairs else "")


def blocks_of_case(path: Path) -> Blocks:
    return {
        tuple(map(int, pos.split(","))): block if isinstance(block, str) else block["block"]
        for pos, block in json.loads(path.read_text(encoding="utf-8"))["blocks"].items()
    }


def blocks_of_litematic(region: Any) -> Blocks:
    lowest = (region.min_x(), region.min_y(), region.min_z())
    return {
        tuple(a - b for a, b in zip(pos, lowest, strict=True)): spelled(
            region[pos].id, region[pos].properties()
        )
        for pos in region.block_positions()
        if region[pos].id != "minecraft:air"
    }


def test_litemapy_reads_our_litematic(tmp_path: Path) -> None:
    path = convert(FULL, tmp_path / "a.litematic")
    (region,) = litemapy.Schematic.load(str(path)).regions.values()
    assert blocks_of_litematic(region) == blocks_of_case(FULL)
    data = {entity.position: entity.data.unpack() for entity in region.tile_entities}
    assert data[0, 1, 0]["OutputSignal"] == 7
    assert data[1, 0, 0]["Items"] == HOPPER_ITEMS
    assert [tuple(map(math.floor, e.position)) for e in region.entities] == [(0, 0, 1), (2, 1, 0)]
    assert [(t["Block"], t["Time"], t["Priority"]) for t in region.block_ticks] == [
        ("minecraft:redstone_torch", 2, 0),
        ("minecraft:repeater", -1, -3),
    ]


def test_we_read_litemapys_backward_region(tmp_path: Path) -> None:
    # 17 entries take 5 bits, so some run over from one long into the next.
    region = litemapy.Region(4, 4, 4, -5, 3, -7)
    for index, pos in enumerate(region.block_positions()):
        region[pos] = litemapy.BlockState("minecraft:target", power=str(index * 7 % 16))
    region.as_schematic().save(str(tmp_path / "a.litematic"))
    ours = convert(tmp_path / "a.litematic", tmp_path / "a.json")
    assert blocks_of_case(ours) == blocks_of_litematic(region)


def test_nbtlib_reads_our_sponge(tmp_path: Path) -> None:
    schematic = nbtlib.load(convert(FULL, tmp_path / "a.schem")).unpack(json=True)["Schematic"]
    width, length, blocks = schematic["Width"], schematic["Length"], schematic["Blocks"]
    names = {index: name.removeprefix("minecraft:") for name, index in blocks["Palette"].items()}
    assert {
        (at % width, at // (width * length), at // width % length): names[index]
        for at, index in enumerate(blocks["Data"])
        if names[index] != "air"
    } == blocks_of_case(FULL)
    assert schematic["Metadata"]["WorldEdit"]["Origin"] == [-100, -60, 2000]
    hopper = blocks["BlockEntities"][0]
    assert (hopper["Id"], hopper["Data"]["Items"]) == ("minecraft:hopper", HOPPER_ITEMS)


def test_nbtlib_reads_our_structures(tmp_path: Path) -> None:
    binary = nbtlib.load(convert(FULL, tmp_path / "a.nbt")).unpack(json=True)
    palette = [spelled(state["Name"], state.get("Properties", {})) for state in binary["palette"]]
    assert {tuple(b["pos"]): palette[b["state"]] for b in binary["blocks"]} == blocks_of_case(FULL)
    text = nbtlib.parse_nbt(convert(FULL, tmp_path / "a.snbt").read_text()).unpack(json=True)
    assert text["data"][1]["state"] == "minecraft:hopper{enabled:true,facing:down}"
    assert [b.get("nbt") for b in text["data"]] == [b.get("nbt") for b in binary["blocks"]]
    assert (text["size"], text["entities"]) == (binary["size"], binary["entities"])


def test_flint_timeline(tmp_path: Path) -> None:
    done = run(FULL, tmp_path / "a.json", "--to", "flint", "--json")
    test = json.loads((tmp_path / "a.json").read_text(encoding="utf-8"))
    assert [(entry["at"], entry["do"]) for entry in test["timeline"]] == [
        (0, "place_each"),
        (2, "use_item_on"),
        (2, "place"),
        (2, "place"),
        (2, "remove"),
        (5, "assert"),
        (5, "assert"),
    ]
    assert test["timeline"][5]["checks"] == [
        {"pos": [3, 0, 0], "is": {"id": "minecraft:repeater", "powered": "false"}}
    ]
    assert test["setup"]["cleanup"]["region"] == [[0, 0, 0], [4, 1, 3]]
    assert "these steps: fill, frame, stand, update" in "\n".join(json.loads(done.stdout)["notes"])


def test_convert_keeps_its_input(tmp_path: Path) -> None:
    schematic = convert(FULL, tmp_path / "a.schem")
    case = tmp_path / "a.json"
    case.write_text('{"format": 1, "schematic": "a.schem"}')
    for source, target in [(schematic, schematic), (case, case), (case, schematic)]:
        done = run(source, target)
        assert (done.returncode, "would overwrite the input" in done.stderr) == (2, True)
    assert "cannot tell what to write" in run(case, tmp_path / "a.txt").stderr
    assert json.loads(run(FULL, "/dev/stdout", "--to", "json").stdout) == CASE


@pytest.fixture(scope="module")
def schema() -> Any:
    content = json.loads((ROOT / "docs/case.schema.json").read_text())
    jsonschema.Draft7Validator.check_schema(content)
    return jsonschema.Draft7Validator(content)


def test_schema_accepts_the_corpus(schema: Any) -> None:
    paths = sorted((ROOT / "corpus/cases").rglob("*.json"))
    assert paths
    for path in [FULL, *paths]:
        assert schema.is_valid(json.loads(path.read_text(encoding="utf-8"))), path


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"blcoks": {}},
        {"blocks": {"0,0": "stone"}},
        {"blocks": {"0,0,0": {"block": "comparator", "output": 16}}},
        {"steps": [{"tick": 1, "use": "0,0,0"}]},
        {"steps": [{"repeat": 2, "steps": [{"set": "0,0,0"}]}]},
        {"steps": [{"expect": {}, "pending": [{"pos": "0,0,0", "delay": 1}]}]},
        {"start": "structure"},
    ],
)
def test_schema_and_reader_refuse_alike(schema: Any, change: Any, tmp_path: Path) -> None:
    (tmp_path / "a.json").write_text(json.dumps(CASE | change))
    assert run(tmp_path / "a.json", tmp_path / "b.json").returncode == 2
    assert not schema.is_valid(CASE | change)
