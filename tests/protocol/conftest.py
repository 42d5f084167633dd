import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
TRAPDOOR_CASE = {
    "format": 1,
    "blocks": {"0,0,0": "stone", "0,1,0": "oak_trapdoor"},
    "steps": [{"tick": 2}, {"use": "0,1,0"}, {"expect": {"0,1,0": "oak_trapdoor[open=true]"}}],
}


class Desk:
    """An empty folder, with `redstep` and this Python on the PATH."""

    root = ROOT

    def __init__(self, folder):
        self.folder = folder
        programs = [Path(os.environ["REDSTEP"]).resolve().parent, Path(sys.executable).parent]
        self.env = os.environ | {"PATH": os.pathsep.join([*map(str, programs), os.environ["PATH"]])}

    def call(self, arguments, **options):
        return subprocess.run(
            arguments, cwd=self.folder, env=self.env, capture_output=True, text=True, **options
        )

    def redstep(self, *arguments, **options):
        return self.call(["redstep", *map(str, arguments)], **options)

    def write_case(self, name="trapdoor.json", **keys):
        (self.folder / name).write_text(json.dumps(TRAPDOOR_CASE | keys))
        return name

    def python_engine(self, script, *arguments):
        return "exec:exec " + shlex.join([sys.executable, str(ROOT / script), *map(str, arguments)])

    def mock(self, misbehaviour):
        return self.python_engine("tests/protocol/mock_engine.py", misbehaviour, self.folder)

    def survivors(self):
        """Those of the mock engine's processes that still exist."""
        pids = (self.folder / "pids").read_text().split()
        assert pids
        return [pid for pid in pids if Path("/proc", pid).exists()]


@pytest.fixture
def desk(tmp_path):
    return Desk(tmp_path)
