import os
import re
import subprocess
import sys
from pathlib import Path

import pytest


def find_faults(*arguments):
    script = Path(__file__).with_name("find_faults.py")
    command = [sys.executable, script, "--redstep", os.environ["REDSTEP"], "--jobs=1", *arguments]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_finds_and_shrinks_a_seeded_subset():
    done = find_faults("--every=5", "--seeds=1", "--uniform-seeds=0", "--time=120")
    assert done.returncode == 0, done.stdout + done.stderr
    assert done.stdout.count("| 1/1 |") >= 10
    blocks, steps, most = re.search(
        r"median (\S+) blocks and (\S+) steps, at most (\d+)", done.stdout
    ).groups()
    assert float(blocks) <= 10
    assert float(steps) <= 5
    assert int(most) <= 30


def test_compares_with_the_uniform_baseline():
    done = find_faults("tie-order", "--seeds=2", "--no-shrink")
    assert done.returncode == 0
    assert re.search(r"uniform: found 2/2, .* times as long", done.stdout)


@pytest.mark.parametrize("arguments", [["no-such-fault"], ["push-limit-short", "--time=0.000001"]])
def test_a_miss_is_no_success(arguments):
    assert find_faults(*arguments, "--seeds=1", "--uniform-seeds=0").returncode == 1
