"""Times each command on a small circuit, a large one and one ten times larger.

Prints a Markdown table of CPU seconds, workers included, and the growth over the last step.
"""

import argparse
import json
import resource
import shlex
import subprocess
import tempfile

from compare import REDSTEP, print_row

MAKE_WORKLOAD = REDSTEP.parent / "tests" / "bench" / "make_workload"
SERVE = shlex.quote(f"exec:{shlex.quote(str(REDSTEP))} serve")
COMMANDS = {
    "convert to .json": "convert adder.json out.json",
    "convert from .json": "convert out.json out.schem",
    "convert to .litematic": "convert adder.json out.litematic",
    "convert from .litematic": "convert out.litematic out.nbt",
    "convert from .nbt": "convert out.nbt out.mcfunction",
    "run": "run adder.json --ticks 200",
    "bench": "bench adder.json --ticks 200",
    "replay": "replay adder.json --ticks 200",
    "replay through serve": f"replay adder.json --ticks 200 --engine {SERVE}",
    "report": "report adder.json --ticks 200 -o out.html",
    "audit, 4 origins and 1 seed": "audit adder.json --ticks 40 --origins 4 --seeds 1",
    "shrink": "shrink adder.json --ticks 200 -o small.json --engine faulty:input-late",
    "fuzz --from, 4 cases": "fuzz --from out.schem --cases 4 --seed 1 --jobs 1",
    "corpus merge": "corpus merge adder.json -o merged",
}
LIBRARY_PHASES = {"library: load": "load_seconds", "library: compile": "compile_seconds"}


def children_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def time_all(bits: int) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as folder:
        make = [str(MAKE_WORKLOAD), "adder.json", "adder", str(bits), "10"]
        subprocess.run(make, cwd=folder, check=True, stdout=subprocess.DEVNULL)
        for name, command in COMMANDS.items():
            before = children_seconds()
            words = [str(REDSTEP), *shlex.split(command), "--json"]
            done = subprocess.run(words, cwd=folder, capture_output=True, text=True, check=False)
            seconds[name] = children_seconds() - before
            # An audit that finds a dependence exits 1.
            if done.returncode > 1 or done.returncode < 0:
                raise SystemExit(f"{command}: {done.stderr}")
            if name == "bench":
                phases = json.loads(done.stdout)
        return seconds | {name: phases[key] for name, key in LIBRARY_PHASES.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--bits", type=int, default=64, help="width of the large adder")
    large = parser.parse_args().bits
    sizes = (1, large, 10 * large)
    columns = [time_all(bits) for bits in sizes]
    print_row("command", *(f"{bits}-bit adder" for bits in sizes), "growth")
    print_row("---", *["---:"] * 4)
    for name in columns[0]:
        cells = [f"{column[name]:.3f}" for column in columns]
        print_row(name, *cells, f"{columns[2][name] / columns[1][name]:.1f}")


if __name__ == "__main__":
    main()
