"""Times `redstep bench --json` against a peer, and prints a Markdown table.

A peer is any command that takes a case as its last argument and prints the same JSON line. The two
take turns, each run is a fresh process, and each figure is a median.
"""

import argparse
import json
import shlex
import statistics
import subprocess
import sys
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path

REDSTEP = Path(__file__).parents[2] / "build" / "redstep"


@dataclass(frozen=True)
class Run:
    ticks: float
    load_seconds: float
    compile_seconds: float
    run_seconds: float
    peak_rss_bytes: float
    lit_lamps: float
    compiled_share: float

    @property
    def rate(self) -> float:
        return self.ticks / self.run_seconds


# Each is our cost over the peer's.
COSTS: dict[str, Callable[[Run], float]] = {
    "compile": lambda run: run.compile_seconds,
    "load + compile": lambda run: run.load_seconds + run.compile_seconds,
    "compile + run": lambda run: run.compile_seconds + run.run_seconds,
    "peak memory": lambda run: run.peak_rss_bytes,
}


def run_once(command: str, case: Path) -> Run:
    words = [*shlex.split(command), str(case)]
    done = subprocess.run(words, stdout=subprocess.PIPE, text=True, check=False)
    if done.returncode != 0:
        print(f"{shlex.join(words)} exited with {done.returncode}", file=sys.stderr)
        raise SystemExit(2)
    line = json.loads(done.stdout)
    return Run(**{field.name: line[field.name] for field in fields(Run)})


def median_of(runs: list[Run]) -> Run:
    names = (field.name for field in fields(Run))
    return Run(*(statistics.median(getattr(run, name) for run in runs) for name in names))


def print_row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def ratio(ours: float, theirs: float) -> str:
    return f"{ours / theirs:.2f}" if theirs > 0 else "-"


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="+", type=Path, metavar="CASE")
    parser.add_argument("--peer", required=True, metavar="COMMAND")
    parser.add_argument("--peer-case", type=Path, metavar="CASE", help="what the peer runs instead")
    parser.add_argument(
        "--ours", default=shlex.join([str(REDSTEP), "bench", "--json"]), metavar="COMMAND"
    )
    parser.add_argument("--runs", type=int, default=5, help="of each side on each case")
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    headings = ["case", "ticks/s", "peer's ticks/s", "rate", *COSTS, "compiled", "lit lamps"]
    print_row(*headings)
    print_row("---", *["---:"] * (len(headings) - 1))
    rates = []
    all_agree = True
    for case in arguments.cases:
        our_runs, peer_runs = [], []
        for _ in range(arguments.runs):
            our_runs.append(run_once(arguments.ours, case))
            peer_runs.append(run_once(arguments.peer, arguments.peer_case or case))
        ours, peer = median_of(our_runs), median_of(peer_runs)
        # Only runs of the same steps must end alike.
        alike = ours.ticks == peer.ticks and arguments.peer_case is None
        lamps = sorted({run.lit_lamps for run in our_runs + peer_runs})
        all_agree &= not alike or len(lamps) == 1
        verdict = str(lamps[0]) if len(lamps) == 1 else f"DIFFER: {lamps}"
        rates.append(ours.rate / peer.rate)
        print_row(
            f"`{case.stem}`",
            f"{ours.rate:,.0f}",
            f"{peer.rate:,.0f}",
            f"{rates[-1]:.2f}",
            *(
                ratio(cost(ours), cost(peer)) if ours.ticks == peer.ticks else "-"
                for cost in COSTS.values()
            ),
            f"{ours.compiled_share:.0%}",
            verdict if alike else "-",
        )
    if len(rates) > 1:
        mean = f"{statistics.geometric_mean(rates):.2f}"
        print_row("geometric mean", "", "", mean, *[""] * (len(headings) - 4))
    return 0 if all_agree else 1


if __name__ == "__main__":
    sys.exit(main())
