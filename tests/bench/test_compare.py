import json
import shlex
import subprocess
import sys
from pathlib import Path


def side(run_seconds, lit_lamps=3, ticks=1000):
    """A command that prints one measurement."""
    line = {
        "ticks": ticks,
        "load_seconds": 1,
        "compile_seconds": 1,
        "run_seconds": run_seconds,
        "peak_rss_bytes": 10,
        "lit_lamps": lit_lamps,
        "compiled_share": 1,
    }
    return shlex.join(["sh", "-c", 'echo "$0"', json.dumps(line)])


def compare(ours, peer):
    script = Path(__file__).with_name("compare.py")
    command = [sys.executable, script, "--ours", ours, "--peer", peer, "a.json", "b.json"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


def test_prints_ratios_and_their_mean():
    done = compare(side(1), side(4))
    assert done.returncode == 0
    assert "| `a` | 1,000 | 250 | 4.00 | 1.00 | 1.00 | 0.40 | 1.00 | 100% | 3 |" in done.stdout
    assert "| geometric mean |  |  | 4.00 |" in done.stdout


def test_fails_when_the_lamps_differ():
    done = compare(side(1), side(1, lit_lamps=4))
    assert done.returncode == 1
    assert "DIFFER: [3, 4]" in done.stdout


def test_compares_only_the_rate_of_a_shorter_run():
    done = compare(side(1), side(1, lit_lamps=4, ticks=10))
    assert done.returncode == 0
    assert "| 100.00 | - | - | - | - | 100% | - |" in done.stdout


def test_names_a_peer_that_fails():
    done = compare(side(1), "false")
    assert done.returncode == 2
    assert "false a.json exited with 1" in done.stderr
