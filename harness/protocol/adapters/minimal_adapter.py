"""The least that speaks the engine protocol. Copy it, and put your engine in place of `World`.

redstep fuzz --engine "exec:python3 minimal_adapter.py"
"""

import json
import sys
from typing import Any

Json = dict[str, Any]

# Claim little at first. docs/protocol.md lists what else an engine can claim.
HELLO = {"hello": 1, "blocks": ["stone", "oak_trapdoor"], "steps": ["use"]}


class World:
    """An engine that knows only trapdoors. A position is "x,y,z", and air is left out."""

    def __init__(self, blocks: dict[str, str]) -> None:
        self.blocks = blocks

    def use(self, pos: str) -> None:
        state = self.blocks.get(pos, "air")
        if "open=true" in state:
            self.blocks[pos] = state.replace("open=true", "open=false")
        elif "open=false" in state:
            self.blocks[pos] = state.replace("open=false", "open=true")

    def tick(self) -> None:
        """One game tick."""

    def state(self) -> Json:
        return {"blocks": self.blocks}


def send(answer: Json) -> None:
    print(json.dumps(answer), flush=True)


def run(world: World, steps: list[Json], each: bool) -> None:
    for step in steps:
        if "repeat" in step:
            for _ in range(step["repeat"]):
                run(world, step["steps"], each)
        elif "tick" in step:
            for _ in range(step["tick"]):
                world.tick()
                if each:
                    send({"state": world.state()})
        else:
            world.use(step["use"])
            if each:
                send({"state": world.state()})


def main() -> None:
    for line in sys.stdin:
        request = json.loads(line)
        if "hello" in request:
            send(HELLO)
            continue
        world = World(request["run"]["blocks"])
        send({"state": world.state()})
        run(world, request["run"]["steps"], each=request["look"] == "each")
        send({"state": world.state(), "end": True})


if __name__ == "__main__":
    main()
