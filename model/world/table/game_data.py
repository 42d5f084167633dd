"""Reads blocks, collision boxes and items from the npm package minecraft-data."""

import itertools
import json
import re
import tarfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PACKAGE_VERSION = "3.119.0"
GAME_VERSION = "1.21.11"

# Least x, y, z, then greatest x, y, z, in sixteenths of a block.
Box = tuple[float, ...]
Shape = tuple[Box, ...]


@dataclass(frozen=True)
class Domain:
    """A property with the values that it has on some block."""

    name: str
    values: tuple[str, ...]


@dataclass(frozen=True)
class State:
    name: str
    properties: dict[str, str]
    shape: Shape
    tool: str
    unbreakable: bool

    def named(self, pattern: str) -> bool:
        return re.fullmatch(pattern, self.name) is not None

    def has(self, flag: str) -> bool:
        return self.properties.get(flag) == "true"

    def first_match(self, rules: dict[str, str], otherwise: str) -> str:
        """The first key of `rules` whose pattern is this block's name."""
        return next((key for key, pattern in rules.items() if self.named(pattern)), otherwise)


@dataclass(frozen=True)
class Block:
    name: str
    domains: tuple[Domain, ...]
    # In the game's order: the last property varies fastest.
    states: list[State]
    default: int


@dataclass(frozen=True)
class Item:
    name: str
    stack_limit: int


def _read_block(entry: dict[str, Any], shapes: dict[str, Any]) -> Block:
    name = entry["name"]
    domains = tuple(
        Domain(each["name"], tuple(each.get("values", ["true", "false"])))
        for each in entry["states"]
    )
    shape_ids = shapes["blocks"][name]
    states = []
    for index, values in enumerate(itertools.product(*(domain.values for domain in domains))):
        shape_id = shape_ids[index] if isinstance(shape_ids, list) else shape_ids
        shape = tuple(tuple(16 * edge for edge in box) for box in shapes["shapes"][str(shape_id)])
        properties = {domain.name: value for domain, value in zip(domains, values, strict=True)}
        states.append(State(name, properties, shape, entry["material"], entry["hardness"] < 0))
    return Block(name, domains, states, entry["defaultState"] - entry["minStateId"])


def read(tarball: Path) -> tuple[list[Block], list[Item]]:
    with tarfile.open(tarball) as archive:

        def load(path: str) -> Any:
            member = archive.extractfile(f"package/{path}")
            assert member is not None
            return json.load(member)

        version = load("package.json")["version"]
        if version != PACKAGE_VERSION:
            raise SystemExit(f"{tarball} is version {version}; use {PACKAGE_VERSION}")
        folder = f"minecraft-data/data/pc/{GAME_VERSION}"
        shapes = load(f"{folder}/blockCollisionShapes.json")
        blocks = [_read_block(entry, shapes) for entry in load(f"{folder}/blocks.json")]
        items = [Item(entry["name"], entry["stackSize"]) for entry in load(f"{folder}/items.json")]
    return blocks, items
