"""Speaks the engine protocol (docs/protocol.md) for the engines in the `nucleation` package.

redstep fuzz --engine "exec:python3 nucleation_adapter.py mc-tick"
"""

import argparse
import json
import sys
from collections.abc import Iterator
from typing import Any

import nucleation

Json = dict[str, Any]
Pos = tuple[int, int, int]

DATA_VERSION = 4671  # Minecraft 1.21.11.


class Declined(Exception):
    """The engine has no way to run this case."""


def parse_pos(text: str) -> Pos:
    x, y, z = map(int, text.split(","))
    return x, y, z


def state_of(block: str | Json) -> str:
    return block if isinstance(block, str) else str(block["block"])


def name_of(state: str) -> str:
    return state.removeprefix("minecraft:").partition("[")[0]


def block_entity_snbt(block: Json) -> str:
    if name_of(block["block"]) == "comparator":
        return f"{{OutputSignal:{block.get('output', 0)}}}"
    stacks = (
        f'{{Slot:{stack["slot"]}b,id:"minecraft:{stack["id"]}",count:{stack["count"]}}}'
        for stack in block.get("items", [])
    )
    return f"{{Items:[{','.join(stacks)}]}}"


def palette_snbt(state: str) -> str:
    name, _, properties = state.removesuffix("]").partition("[")
    pairs = (pair.split("=") for pair in properties.split(",") if pair)
    values = ",".join(f'{key}:"{value}"' for key, value in pairs)
    return f'{{Name:"minecraft:{name}",Properties:{{{values}}}}}'


def structure_snbt(blocks: dict[Pos, str | Json]) -> str:
    """The game's structure format. No coordinate may be negative."""
    palette: dict[str, int] = {}
    entries = []
    for pos, block in blocks.items():
        index = palette.setdefault(state_of(block), len(palette))
        data = "" if isinstance(block, str) else f",nbt:{block_entity_snbt(block)}"
        entries.append(f"{{pos:{list(pos)},state:{index}{data}}}")
    size = [max((pos[axis] for pos in blocks), default=0) + 1 for axis in range(3)]
    return (
        f"{{DataVersion:{DATA_VERSION},size:{size},entities:[],"
        f"palette:[{','.join(map(palette_snbt, palette))}],blocks:[{','.join(entries)}]}}"
    )


class McTick:
    """A case in mc-tick, whose coordinates start at the lowest corner of the blocks."""

    SETTLE_MODES = {
        "as-is": nucleation.TickSettleMode.InWorld,
        "structure": nucleation.TickSettleMode.Placement,
        "structure-known-shape": nucleation.TickSettleMode.Quiet,
    }
    CAPABILITIES: Json = {
        # `place_block` is a plain write with updates. That is what breaking a block does
        # (EDIT-3), but neither `set` (EDIT-1) nor `place` (EDIT-2).
        "steps": ["use", "break"],
        "starts": list(SETTLE_MODES),
        "loads": ["outputs", "contents"],
    }

    def __init__(self, case: Json) -> None:
        blocks = {parse_pos(text): block for text, block in case["blocks"].items()}
        self.corner = [min((pos[axis] for pos in blocks), default=0) for axis in range(3)]
        snbt = structure_snbt({self.inside(pos): block for pos, block in blocks.items()})
        origin = parse_pos(case.get("origin", "0,0,0"))
        x, y, z = (a + b for a, b in zip(origin, self.corner, strict=True))
        mode = self.SETTLE_MODES[case.get("start", "as-is")]
        try:
            self.simulation = nucleation.TickSimulation.from_snbt(snbt, mode, x, y, z, "")
        except nucleation.NucleationError as error:
            raise Declined(nucleation.TickSimulation.last_error_detail()) from error

    def inside(self, pos: Pos) -> Pos:
        return pos[0] - self.corner[0], pos[1] - self.corner[1], pos[2] - self.corner[2]

    def edit(self, step: Json) -> None:
        if "use" in step:
            self.simulation.use_block(*self.inside(parse_pos(step["use"])))
            return
        pos = self.inside(parse_pos(step["break"]))
        name = name_of(self.simulation.get_block(*pos))
        if name in ("piston_head", "moving_piston") or name.endswith("_door"):
            raise Declined("a player breaks this block together with another")
        self.simulation.place_block(*pos, "minecraft:air")

    def tick(self, game_ticks: int) -> None:
        self.simulation.run(game_ticks)
        # Its log of changes would grow without bound.
        self.simulation.clear_changes()

    def state(self) -> dict[str, str]:
        left, bottom, back = self.corner
        return {
            f"{x + left},{y + bottom},{z + back}": block["state"]
            for block in json.loads(self.simulation.world_snapshot_json())
            for x, y, z in [block["pos"]]
        }


class Redpiler:
    """A case in the package's build of Redpiler, the engine of MCHPRS."""

    OPTIMISED = False
    SWITCHES = ["lever", "stone_button"]
    ADJUSTABLE = ["redstone_wire", "repeater", "comparator"]
    SHOWN = [*SWITCHES, *ADJUSTABLE, "redstone_lamp", "redstone_torch", "redstone_wall_torch"]
    FIXED = ["redstone_block", "target", "barrel", "stone", "glass", "smooth_stone_slab"]
    CAPABILITIES: Json = {
        "blocks": SHOWN + FIXED,
        "loads": ["outputs", "contents"],
        "ticks_per_step": 2,
        "shown_blocks": SHOWN,
    }

    def __init__(self, case: Json) -> None:
        schematic = nucleation.Schematic.create("case")
        self.start: dict[str, str] = {}
        for text, block in case["blocks"].items():
            state = self.start[text] = state_of(block)
            schematic.set_block_from_string(*parse_pos(text), f"minecraft:{state}")
            if not isinstance(block, str):
                name = f"minecraft:{name_of(state)}"
                schematic.set_block_entity(*parse_pos(text), name, block_entity_snbt(block))
        # The package updates every block and runs the circuit a while before it hands it over, so
        # only a start at rest arrives as written. No repeater waits longer than four steps.
        self.world = nucleation.MchprsWorld.create_with_options(schematic, False, False)
        for _ in range(5):
            if any(self.start[pos] != state for pos, state in self.state().items()):
                raise Declined("the start is not at rest")
            self.world.tick(1)
        if self.OPTIMISED:
            self.world = nucleation.MchprsWorld.create_with_options(schematic, True, True)

    def edit(self, step: Json) -> None:
        name = name_of(self.start.get(step["use"], "air"))
        if name in self.ADJUSTABLE:
            raise Declined("a compiled circuit cannot be adjusted")
        if name in self.SWITCHES:
            self.world.on_use_block(*parse_pos(step["use"]))

    def tick(self, game_ticks: int) -> None:
        self.world.tick(game_ticks // 2)

    def state(self) -> dict[str, str]:
        self.world.flush()
        self.world.sync_to_schematic()
        blocks = {}
        for block in json.loads(self.world.get_schematic().get_non_air_blocks_json()):
            name = name_of(block["name"])
            if name in self.SHOWN:
                properties = ",".join(map("=".join, sorted(block["properties"])))
                blocks["{x},{y},{z}".format(**block)] = f"{name}[{properties}]"
        return blocks


class OptimisedRedpiler(Redpiler):
    """With `-O --io-only`, which keeps only the inputs and outputs up to date."""

    OPTIMISED = True
    CAPABILITIES = Redpiler.CAPABILITIES | {"shown_blocks": ["redstone_lamp"]}


ENGINES: dict[str, type[McTick | Redpiler]] = {
    "mc-tick": McTick,
    "redpiler": Redpiler,
    "redpiler-optimised": OptimisedRedpiler,
}


def unrolled(steps: list[Json]) -> Iterator[Json]:
    for step in steps:
        if "repeat" in step:
            for _ in range(step["repeat"]):
                yield from unrolled(step["steps"])
        else:
            yield step


def run(world: McTick | Redpiler, steps: list[Json], look: str) -> Iterator[Json]:
    """The answers to one `run` request."""
    told: dict[str, str] | None = None

    def news() -> Json:
        nonlocal told
        before, told = told, world.state()
        return {} if told == before else {"state": {"blocks": told}}

    stride = world.CAPABILITIES.get("ticks_per_step", 1)
    yield news() if look == "each" else {}
    for step in unrolled(steps):
        if "tick" not in step:
            world.edit(step)
            if look == "each":
                yield news()
        elif look == "each":
            for _ in range(step["tick"] // stride):
                world.tick(stride)
                yield news()
        else:
            world.tick(step["tick"])
    yield news() | {"end": True}


def answers(engine: str, request: Json) -> Iterator[Json]:
    if "hello" in request:
        yield {"hello": 1} | ENGINES[engine].CAPABILITIES
        return
    try:
        yield from run(ENGINES[engine](request["run"]), request["run"]["steps"], request["look"])
    except Declined as reason:
        yield {"stop": "declined", "reason": str(reason)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine", choices=ENGINES)
    engine = parser.parse_args().engine
    for line in sys.stdin:
        for answer in answers(engine, json.loads(line)):
            print(json.dumps(answer), flush=True)


if __name__ == "__main__":
    main()
