"""The minimal adapter, with one misbehaviour: mock_engine.py MISBEHAVIOUR FOLDER.

It misbehaves when a trapdoor is used. The ids of the processes that it starts, and its own, go into
FOLDER/pids.
"""

import contextlib
import itertools
import os
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[2] / "harness/protocol/adapters"))
import minimal_adapter  # noqa: E402

MISBEHAVIOUR = sys.argv[1]
FOLDER = Path(sys.argv[2])
USE = minimal_adapter.World.use


def flood(descriptor: int, text: bytes) -> None:
    for chunk in itertools.repeat(text * 4096):
        os.write(descriptor, chunk)


def is_first_time() -> bool:
    with contextlib.suppress(FileExistsError):
        (FOLDER / "once").touch(exist_ok=False)
        return True
    return False


def wait_forever() -> None:
    (FOLDER / "waiting").touch()
    time.sleep(600)


def close_output() -> None:
    os.close(1)
    wait_forever()


# Each returns whether the trapdoor then stays as it is.
MISBEHAVIOURS: dict[str, Callable[[], object]] = {
    "none": lambda: False,
    "stuck": lambda: True,
    "erratic": is_first_time,
    "crash": lambda: os.kill(os.getpid(), signal.SIGSEGV),
    "exception": lambda: 1 // 0,
    "exit": lambda: sys.exit(0),
    "hang": wait_forever,
    "patient-hang": wait_forever,
    "closed-output": close_output,
    "garbage": lambda: print("Loading \x1b[31mchunk\x1b[0m 7", flush=True),
    "bad-block": lambda: minimal_adapter.send({"state": {"blocks": {"0,1,0": "leaver"}}}),
    "early-end": lambda: minimal_adapter.send({"end": True}),
    "endless-line": lambda: flood(1, b"x"),
    "endless-answers": lambda: flood(1, b"{}\n"),
    "endless-errors": lambda: flood(2, b"spam\n"),
    "chatty": lambda: sys.stderr.write("spam\n" * 200_000) < 0,
}


def use(world: minimal_adapter.World, pos: str) -> None:
    if world.blocks.get(pos, "air").startswith("oak_trapdoor"):
        print("last words", file=sys.stderr, flush=True)
        if MISBEHAVIOURS[MISBEHAVIOUR]():
            return
    USE(world, pos)


def main() -> None:
    helpers = [subprocess.Popen(["sleep", "600"], start_new_session=flag) for flag in (False, True)]
    with (FOLDER / "pids").open("a") as pids:
        print(os.getpid(), *(helper.pid for helper in helpers), file=pids)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    # Reading endless errors for that long takes more CPU time than an engine of ours may.
    timeouts = {"hang": 1, "closed-output": 1, "endless-errors": 3}
    minimal_adapter.HELLO["timeout"] = timeouts.get(MISBEHAVIOUR, 60)
    minimal_adapter.World.use = use  # type: ignore[method-assign,assignment]
    minimal_adapter.main()


if __name__ == "__main__":
    main()
