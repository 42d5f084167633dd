#!/usr/bin/env python3
"""Measures how soon `redstep fuzz` finds each seeded fault, and how small it shrinks the case.

Prints a Markdown table and the summary figures. Exits 1 if a fault was missed.
"""

import argparse
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from statistics import geometric_mean, median

COLUMNS = [
    "fault",
    "found",
    "cases",
    "find s",
    "worst s",
    "shrink s",
    "blocks",
    "steps",
    "uniform: found",
    "uniform: find s",
]


@dataclass(frozen=True)
class Search:
    """One campaign, until its first finding. A miss counts as the whole time allowed."""

    found: bool
    cases: int
    seconds: float
    shrink_seconds: float = 0
    blocks: int = 0
    steps: int = 0


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    add("faults", nargs="*", metavar="FAULT", help="the faults to look for (default: all)")
    add("--redstep", default="build/redstep", help="the program (default: %(default)s)")
    add("--every", type=int, default=1, metavar="N", help="take only every Nth fault")
    add("--seeds", type=int, default=5, metavar="N", help="seeds for each fault (default: 5)")
    add("--first-seed", type=int, default=1, metavar="S")
    add("--time", type=float, default=60, metavar="SECONDS", help="for each search (default: 60)")
    add("--uniform-seeds", type=int, metavar="N", help="default: as --seeds; 0 for no baseline")
    add("--uniform-time", type=float, metavar="SECONDS", help="default: as --time")
    add("--jobs", type=int, metavar="N", help="default: one for each core")
    add("--cpu", action="store_true", help="report CPU time, for a machine that is busy")
    add("--no-shrink", action="store_true")
    return parser.parse_args()


def redstep(options: argparse.Namespace, *arguments: str) -> subprocess.CompletedProcess[str]:
    command = [options.redstep, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(command)} failed:\n{done.stderr}")
    return done


def search(options: argparse.Namespace, fault: str, seed: int, uniform: bool) -> Search:
    limit = (options.uniform_time or options.time) if uniform else options.time
    arguments = ["fuzz", "--json", "--max-findings=1", f"--engine=faulty:{fault}"]
    arguments += [f"--seed={fault}/{seed}", f"--time={limit}s"]
    arguments += ["--strategy=uniform"] if uniform else []
    arguments += ["--no-shrink"] if uniform or options.no_shrink else []
    arguments += [f"--jobs={options.jobs}"] if options.jobs else []
    with tempfile.TemporaryDirectory() as corpus:
        output = redstep(options, *arguments, f"--corpus={corpus}").stdout
        line = json.loads(output.splitlines()[0])
        if line["type"] != "finding":
            spent = min(line["cpu_seconds"], limit) if options.cpu else limit
            return Search(False, line["cases"], spent)
        if redstep(options, "replay", line["path"]).returncode != 0:
            print("fails without the fault too: redstep", *arguments, file=sys.stderr)
            return Search(False, line["cases_to_find"], limit)
    clock = "cpu_seconds" if options.cpu else "seconds"
    return Search(
        found=True,
        cases=line["cases_to_find"],
        seconds=line[f"{clock}_to_find"],
        shrink_seconds=line[f"{clock}_to_shrink"],
        blocks=line["blocks"],
        steps=line["steps"],
    )


def middle(values: Iterable[float], style: str) -> str:
    listed = list(values)
    return format(median(listed), style) if listed else "-"


def tally(searches: list[Search]) -> str:
    return f"{sum(s.found for s in searches)}/{len(searches)}"


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def row(fault: str, ours: list[Search], uniform: list[Search]) -> list[str]:
    found = [s for s in ours if s.found]
    return [
        f"`{fault}`",
        tally(ours),
        middle((s.cases for s in ours), ".0f"),
        middle((s.seconds for s in ours), ".3f"),
        f"{max(s.seconds for s in ours):.3f}",
        middle((s.shrink_seconds for s in found), ".2f"),
        middle((s.blocks for s in found), "g"),
        middle((s.steps for s in found), "g"),
        tally(uniform),
        middle((s.seconds for s in uniform), ".3f"),
    ]


def print_summary(ours: list[Search], uniform: list[Search], shrunk: bool) -> None:
    seconds = [s.seconds for s in ours]
    mean = geometric_mean(seconds)
    print(f"\nfound: {tally(ours)}")
    print(
        f"time to find: median {median(seconds):.3f} s, worst {max(seconds):.2f} s, "
        f"geometric mean {mean:.4f} s"
    )
    if uniform:
        baseline = geometric_mean(s.seconds for s in uniform)
        print(
            f"uniform: found {tally(uniform)}, geometric mean {baseline:.4f} s, "
            f"{baseline / mean:.1f} times as long"
        )
    found = [s for s in ours if s.found]
    if shrunk and found:
        print(
            f"shrunk: median {median(s.blocks for s in found):g} blocks and "
            f"{median(s.steps for s in found):g} steps, at most {max(s.blocks for s in found)} "
            f"blocks, in a median of {median(s.shrink_seconds for s in found):.2f} s"
        )


def main() -> int:
    options = parse_options()
    faults = (options.faults or redstep(options, "faults").stdout.split())[:: options.every]
    uniform_seeds = options.seeds if options.uniform_seeds is None else options.uniform_seeds
    print_row(COLUMNS)
    print_row(["---"] + ["---:"] * (len(COLUMNS) - 1))
    all_ours: list[Search] = []
    all_uniform: list[Search] = []
    for fault in faults:
        first = options.first_seed
        ours = [search(options, fault, first + i, False) for i in range(options.seeds)]
        uniform = [search(options, fault, first + i, True) for i in range(uniform_seeds)]
        print_row(row(fault, ours, uniform))
        all_ours += ours
        all_uniform += uniform
    print_summary(all_ours, all_uniform, not options.no_shrink)
    return 0 if all(s.found for s in all_ours) else 1


if __name__ == "__main__":
    sys.exit(main())
