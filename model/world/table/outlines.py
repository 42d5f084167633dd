"""What the rules ask of a collision box: SUP-1, CONN-2 and LAND-5."""

import itertools
from functools import cache
from typing import NamedTuple

from game_data import Box, Shape, State

# In the order of DIR-1, each with its axis (x, y, z) and sign.
DIRECTIONS = {
    "down": (1, -1),
    "up": (1, 1),
    "north": (2, -1),
    "south": (2, 1),
    "west": (0, -1),
    "east": (0, 1),
}
CUBE: Shape = ((0, 0, 0, 16, 16, 16),)

# Two least coordinates, then two greatest, on the axes that lie in a face.
Rectangle = tuple[float, ...]
WHOLE = [(0, 0, 16, 16)]
RIM = [(0, 0, 16, 2), (0, 14, 16, 16), (0, 0, 2, 16), (14, 0, 16, 16)]
MIDDLE = [(7, 7, 9, 9)]
# By the bit of Outline::underside.
STRIPS = {0: MIDDLE[0], 2: (7, 0, 9, 9), 3: (7, 7, 9, 16), 4: (0, 7, 9, 9), 5: (7, 7, 16, 9)}


class Outline(NamedTuple):
    full: int
    rigid: int
    centre: int
    underside: int


def _face(shape: Shape, direction: str) -> list[Rectangle]:
    axis, sign = DIRECTIONS[direction]
    depth = 8 + sign * 7.999
    return [
        tuple(edge for index, edge in enumerate(box) if index % 3 != axis)
        for box in shape
        if box[axis] < depth < box[axis + 3]
    ]


def _covers(face: list[Rectangle], wanted: Rectangle) -> bool:
    def midpoints(axis: int) -> list[float]:
        edges = {each[index] for each in [*face, wanted] for index in (axis, axis + 2)}
        inside = sorted(edge for edge in edges if wanted[axis] <= edge <= wanted[axis + 2])
        return [(low + high) / 2 for low, high in itertools.pairwise(inside)]

    return all(
        any(each[0] < u < each[2] and each[1] < v < each[3] for each in face)
        for u, v in itertools.product(midpoints(0), midpoints(1))
    )


@cache
def _outline(support: Shape, collision: Shape) -> Outline:
    full, rigid, centre = (
        sum(
            all(_covers(_face(support, direction), part) for part in parts) << bit
            for bit, direction in enumerate(DIRECTIONS)
        )
        for parts in (WHOLE, RIM, MIDDLE)
    )
    bottom = _face(collision, "down")
    underside = sum(_covers(bottom, strip) << bit for bit, strip in STRIPS.items())
    return Outline(full, rigid, centre, underside)


def _support_shape(state: State) -> Shape:
    """A few blocks hold others up by a box that is not the one they collide with."""
    if state.named("soul_sand|mud"):
        return CUBE
    if state.named(".*_leaves|chorus_flower"):
        return ()
    if state.name == "snow":
        return ((0, 0, 0, 16, 2 * int(state.properties["layers"]), 16),)
    if state.named(".*_fence_gate"):
        return tuple((box[0], 5, *box[2:]) for box in state.shape)
    if state.named(".*(?<!_wall)_hanging_sign"):
        return ((3, 0, 3, 13, 16, 13),)
    return state.shape


def outline(state: State) -> Outline:
    return _outline(_support_shape(state), state.shape)


def _shifted(box: Box, direction: str, distance: int) -> Box:
    axis, sign = DIRECTIONS[direction]
    return tuple(edge + sign * distance * (index % 3 == axis) for index, edge in enumerate(box))


@cache
def outlines_in_motion(shape: Shape) -> tuple[Outline, ...]:
    """At progress 0 for each motion, then at one half for each, then at 1."""
    shapes = [
        tuple(_shifted(box, motion, -to_go) for box in shape)
        for to_go in (16, 8)
        for motion in DIRECTIONS
    ]
    return tuple(_outline(each, each) for each in [*shapes, shape])
