"""Times how long redstep takes to refuse input that is past each limit, and in how much memory.

The schematics are huge, and have their fault as late as it can be.
Prints a Markdown table.
"""

import gzip
import json
import os
import random
import struct
import subprocess
import tempfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from compare import REDSTEP, print_row

MIB = 1 << 20
END, INT, BYTES, STRING, LIST, COMPOUND, LONGS = 0, 3, 7, 8, 9, 10, 12
AIR, STONE = b"\0", b"\1"

# A file is a sequence of pieces, each with the number of times that it stands there.
Pieces = Iterable[tuple[bytes, int]]


def text(words: str) -> bytes:
    return struct.pack(">H", len(words)) + words.encode()


def head(kind: int, name: str) -> bytes:
    return bytes([kind]) + text(name)


def ints(**members: int) -> bytes:
    return b"".join(head(INT, name) + struct.pack(">i", value) for name, value in members.items())


def list_head(name: str, kind: int, count: int) -> bytes:
    return head(LIST, name) + struct.pack(">bi", kind, count)


def palette(name: str) -> bytes:
    entries = (head(STRING, "Name") + text(block) + bytes([END]) for block in ("air", "stone"))
    return list_head(name, COMPOUND, 2) + b"".join(entries)


def sponge(width: int, height: int, length: int, *cells: tuple[bytes, int]) -> Pieces:
    count = sum(len(piece) * times for piece, times in cells)
    yield head(COMPOUND, "") + head(BYTES, "BlockData") + struct.pack(">i", count), 1
    yield from cells
    yield head(COMPOUND, "Palette") + ints(air=0, stone=1) + bytes([END]), 1
    yield ints(Version=2, Width=width, Height=height, Length=length) + bytes([END]), 1


def litematic_of_solid_regions(count: int, side: int) -> Pieces:
    yield head(COMPOUND, "") + ints(Version=7) + head(COMPOUND, "Regions"), 1
    for index in range(count):
        yield head(COMPOUND, str(index)) + palette("BlockStatePalette"), 1
        yield head(COMPOUND, "Position") + ints(x=index * side, y=0, z=0) + bytes([END]), 1
        yield head(COMPOUND, "Size") + ints(x=side, y=side, z=side) + bytes([END]), 1
        yield head(LONGS, "BlockStates") + struct.pack(">i", side**3 // 32), 1
        yield b"\x55", side**3 // 4
        yield bytes([END]), 1
    yield bytes([END]), 2


def tall_structure(blocks: int) -> Pieces:
    def block(y: int) -> bytes:
        return list_head("pos", INT, 3) + struct.pack(">3i", 0, y, 0) + ints(state=1) + bytes([END])

    size = list_head("size", INT, 3) + struct.pack(">3i", 1, 400, 1)
    yield head(COMPOUND, "") + list_head("blocks", COMPOUND, blocks), 1
    yield block(0), blocks - 1
    yield block(399) + size + palette("palette") + bytes([END]), 1


def long_palette(entries: int) -> Pieces:
    yield head(COMPOUND, "") + list_head("size", INT, 3) + bytes(12), 1
    yield list_head("blocks", END, 0) + list_head("palette", STRING, entries), 1
    yield text("minecraft:stone"), entries
    yield bytes([END]), 1


def deep_nesting() -> Pieces:
    yield head(COMPOUND, "") + head(BYTES, "filler") + struct.pack(">i", 319 * MIB), 1
    yield AIR, 319 * MIB
    yield head(COMPOUND, ""), 600


def noisy_layer() -> bytes:
    """Of a million cells, half of them air: slow both to inflate and to count."""
    return random.Random(1).randbytes(1_000_000).translate(bytes([0, 1] * 128))


def compressed(pieces: Pieces) -> Callable[[Path], None]:
    """Joins gzip streams, so that a repeated piece is compressed only once."""

    def write(path: Path) -> None:
        with path.open("wb") as file:
            for piece, times in pieces:
                batch = min(times, max(MIB // len(piece), 1))
                file.writelines([gzip.compress(piece * batch, 6)] * (times // batch))
                file.write(gzip.compress(piece * (times % batch)))

    return write


def plain(content: str) -> Callable[[Path], object]:
    return lambda path: path.write_text(content)


def case(steps: Iterable[object]) -> Callable[[Path], object]:
    return plain(json.dumps({"format": 1, "steps": list(steps)}))


def hole(size: int) -> Callable[[Path], None]:
    def write(path: Path) -> None:
        path.touch()
        os.truncate(path, size)

    return write


@dataclass
class Refusal:
    what: str
    suffix: str
    write: Callable[[Path], object]
    message: str

    def measure(self, program: Path) -> tuple[float, float]:
        """CPU seconds and peak megabytes. Fails unless the program gives the expected refusal."""
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "input" + self.suffix)
            self.write(path)
            command = [str(program), "convert", str(path), f"{folder}/out.json"]
            with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
                assert process.stderr is not None
                error = process.stderr.read()
                _, status, usage = os.wait4(process.pid, 0)
        if os.waitstatus_to_exitcode(status) != 2 or self.message not in error:
            raise RuntimeError(f"{self.what}: not refused with '{self.message}': {error}")
        return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def refusals() -> list[Refusal]:
    scattered = ({"set": f"{16 * x},0,0", "block": "stone"} for x in range(65_001))
    return [
        Refusal("a case file of 2 GiB", ".json", hole(2048 * MIB), "over the limit"),
        Refusal("a schematic of 321 MiB", ".schem", hole(321 * MIB), "over the limit"),
        Refusal(
            "an endless stream", ".json", lambda path: path.symlink_to("/dev/zero"), "over the"
        ),
        Refusal("JSON a million levels deep", ".json", plain("[" * 10**6), "nested deeper"),
        Refusal("a zip bomb", ".schem", compressed(sponge(1, 1, 1, (AIR, 2000 * MIB))), "inflates"),
        Refusal("a zip bomb of lists", ".nbt", compressed(long_palette(99_000_000)), "inflates"),
        Refusal("NBT 600 levels deep", ".nbt", compressed(deep_nesting()), "nested deeper"),
        Refusal(
            "a box of 330 million cells",
            ".schem",
            compressed(sponge(1000, 330, 1000, (AIR, 330_000_000))),
            "outside the limits",
        ),
        Refusal(
            "250 million blocks",
            ".schem",
            compressed(sponge(1000, 250, 1000, (STONE, 250_000_000))),
            "blocks are over the limit",
        ),
        Refusal(
            "51 million blocks, mixed with air at random",
            ".schem",
            compressed(sponge(1000, 102, 1000, (noisy_layer(), 102))),
            "blocks are over the limit",
        ),
        Refusal(
            "64 million blocks in eight regions",
            ".litematic",
            compressed(litematic_of_solid_regions(8, 200)),
            "blocks are over the limit",
        ),
        Refusal(
            "a floor over 98,000 cubes",
            ".schem",
            compressed(sponge(5000, 1, 5000, (STONE, 25_000_000))),
            "scattered",
        ),
        Refusal(
            "that floor, on top of a box of 250 million cells",
            ".schem",
            compressed(sponge(5000, 10, 5000, (AIR, 225_000_000), (STONE, 25_000_000))),
            "scattered",
        ),
        Refusal(
            "a structure of 3.6 million blocks, 400 high",
            ".nbt",
            compressed(tall_structure(3_600_000)),
            "world height",
        ),
        Refusal(
            "a palette of 7 million", ".nbt", compressed(long_palette(7_000_000)), "palette is"
        ),
        Refusal("edits in 65,001 cubes", ".json", case(scattered), "scattered"),
        Refusal("an edit past the border", ".json", case([{"use": "30000001,0,0"}]), "border"),
        Refusal(
            "an `update` box of 10¹⁰ cells",
            ".json",
            case([{"update": "0,0,0", "to": "9999,99,9999"}]),
            "over the limit",
        ),
        Refusal(
            "10¹³ ticks", ".json", case([{"repeat": 10, "steps": [{"tick": 10**12}]}]), "ticks are"
        ),
        Refusal(
            "10¹⁸ steps",
            ".json",
            case([{"repeat": 10**9, "steps": [{"repeat": 10**9, "steps": []}]}]),
            "over the limit",
        ),
    ]


def main() -> None:
    print_row("input", "seconds", "MB")
    print_row("---", "---:", "---:")
    for refusal in refusals():
        seconds, megabytes = refusal.measure(REDSTEP)
        # A child's peak starts at this script's own size.
        memory = f"{megabytes:.0f}" if megabytes >= 50 else "under 50"
        print_row(refusal.what, f"{seconds:.2f}", memory)


if __name__ == "__main__":
    main()
