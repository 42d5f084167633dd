"""What the game does to blocks whose behaviour is not modelled. Names are those of rows.h."""

from typing import NamedTuple

from facts import (
    AMETHYST_BUDS,
    CAKES,
    FLOWERS,
    HEADS,
    SHULKER_BOXES,
    SIGNS_AND_BANNERS,
    TALL_PLANTS,
)
from game_data import State

OPPOSITE = {
    "down": "up",
    "up": "down",
    "north": "south",
    "south": "north",
    "west": "east",
    "east": "west",
}
SHAPE = "HeedsShapeUpdate"
NEIGHBOUR = "HeedsNeighbourUpdate"
PLACEMENT = "HeedsPlacement"

# Each habit, the blocks that have it, and what sets it off.
HABITS = {
    "FollowsPower": (f"{HEADS}|bell|.*_shelf", [NEIGHBOUR]),
    "Explodes": ("tnt", [PLACEMENT, NEIGHBOUR]),
    "RunsOnPower": ("(repeating_)?command_block|structure_block|test_block", [NEIGHBOUR]),
    "Falls": (
        "(red_|suspicious_)?(sand|gravel)|.*_concrete_powder|.*anvil|dragon_egg",
        [PLACEMENT, SHAPE],
    ),
    "Hardens": (".*_concrete_powder", [SHAPE]),
    "Water": ("water", [PLACEMENT, NEIGHBOUR, SHAPE]),
    "Lava": ("lava", [PLACEMENT, NEIGHBOUR, SHAPE]),
    "Waterlogged": ("kelp(_plant)?|(tall_)?seagrass|bubble_column", [SHAPE]),
    "Absorbs": ("sponge", [PLACEMENT, NEIGHBOUR]),
    "DriesOut": ("(?!dead).*_coral.*", [PLACEMENT, SHAPE]),
    "Stairs": (".*_stairs", [SHAPE]),
    "Snowy": ("grass_block|podzol|mycelium", [SHAPE]),
    "Smothered": ("farmland|dirt_path", [SHAPE]),
    "Campfire": (".*campfire", [SHAPE]),
    "Paired": (f"{TALL_PLANTS}|tall_seagrass|small_dripleaf|.*_bed", [SHAPE]),
    "Clings": ("vine|glow_lichen|sculk_vein|resin_clump", [SHAPE]),
    "Tripwire": ("tripwire", [PLACEMENT, SHAPE]),
    "Hook": ("tripwire_hook", [SHAPE]),
    "Bell": ("bell", [SHAPE]),
    "Thirsty": ("sugar_cane", [SHAPE]),
    "Prickly": ("cactus", [SHAPE]),
    "Scaffolding": ("scaffolding", [PLACEMENT, SHAPE]),
    "Emits": ("", [PLACEMENT, SHAPE]),
    "Restless": ("fire|frosted_ice|frogspawn|sniffer_egg", [PLACEMENT]),
    "Unjudged": (
        "fire|chorus_.*|pointed_dripstone|nether_portal|bubble_column|pale_moss_carpet"
        "|pale_hanging_moss|big_dripleaf.*|creaking_heart|attached_.*_stem|pitcher_crop|kelp.*"
        "|(cave|weeping|twisting)_vines.*|bamboo_sapling",
        [SHAPE],
    ),
}

# POW-2 lets these give 0 even while they are on.
SILENT_SOURCES = (
    "daylight_detector|detector_rail|lectern|tripwire_hook|.*lightning_rod|.*sculk_sensor"
)

# Every match counts.
GROUNDS = {
    "Anything": "(?!(cave_|void_)?air$).*",
    "Dirt": (
        "(coarse_|rooted_)?dirt|grass_block|podzol|mycelium|(pale_)?moss_block|mud"
        "|muddy_mangrove_roots"
    ),
    "Farmland": "farmland",
    "Sand": "(red_|suspicious_)?sand",
    "Gravel": "(suspicious_)?gravel",
    "Terracotta": "(?!.*glazed).*terracotta",
    "Clay": "clay",
    "SoulSand": "soul_sand",
    "SoulSoil": "soul_soil",
    "Netherrack": "netherrack",
    "Nylium": ".*_nylium",
    "JungleLog": ".*jungle_(log|wood)",
    "MangroveLeaves": "mangrove_leaves",
    "Cactus": "cactus",
    "Ice": "(frosted_)?ice",
    "Snow": "snow|snow_block|powder_snow",
    "Damming": (
        ".*_(door|sign)|ladder|sugar_cane|bubble_column|.*_portal|end_gateway|structure_void"
        "|kelp.*|(tall_)?seagrass"
    ),
    "Replaceable": (
        "(cave_|void_)?air|water|lava|bubble_column|(soul_)?fire|snow|light|structure_void|vine"
        "|glow_lichen|resin_clump|(short|tall)_(dry_)?grass|(large_)?fern|(dead_)?bush"
        "|(tall_)?seagrass|(crimson|warped|hanging)_roots|nether_sprouts|leaf_litter"
    ),
}
ALWAYS_SOLID = (
    f"{SIGNS_AND_BANNERS}|{SHULKER_BOXES}|{CAKES}|{AMETHYST_BUDS}|.*_pressure_plate|.*_fence_gate"
    "|.*_wall|.*lantern|.*_chain|.*lightning_rod|dead_.*_coral.*|bell|conduit|bamboo"
    "|moving_piston|turtle_egg|pointed_dripstone|sculk_vein|dried_ghast"
)
NEVER_SOLID = "ladder|snow|(flowering_)?azalea|big_dripleaf|chorus_.*|end_rod|scaffolding|.*_button"


class Footing(NamedTuple):
    """What a block needs in order to stay."""

    side: str = "down"
    grounds: tuple[str, ...] = ()
    # Whether a shape update from any side makes it look, or only one from `side`.
    wary: bool = False
    delay: int = 0


SOIL = ("Dirt", "Farmland")
FOOTINGS = {
    "potted_.*|.*_wall_hanging_sign": Footing(),
    ".*_hanging_sign|spore_blossom": Footing("up", ("CentreFace",)),
    "hanging_roots": Footing("up", ("FullFace",)),
    ".*_wall_(sign|banner)": Footing("behind", ("Solid",)),
    f"{SIGNS_AND_BANNERS}|{CAKES}": Footing("down", ("Solid",)),
    "(soul_|copper_)?torch|(soul_|.*copper_)?lantern": Footing("down", ("CentreFace",)),
    f"(soul_|copper_)?wall_torch|ladder|tripwire_hook|.*_wall_fan|{AMETHYST_BUDS}": Footing(
        "behind", ("FullFace",)
    ),
    ".*_coral(_fan)?": Footing("down", ("FullFace",)),
    "bell": Footing("down", ("FullFace",)),
    "cocoa": Footing("ahead", ("JungleLog",)),
    ".*_carpet": Footing("down", ("Anything",), wary=True),
    "snow|leaf_litter|(brown|red)_mushroom|(tall_)?seagrass": Footing(
        "down", ("FullFace",), wary=True
    ),
    "sea_pickle": Footing("down", ("Top",), wary=True),
    "wheat|carrots|potatoes|beetroots|torchflower_crop|(melon|pumpkin)_stem": Footing(
        "down", ("Farmland",), wary=True
    ),
    "nether_wart": Footing("down", ("SoulSand",), wary=True),
    "soul_fire": Footing("down", ("SoulSand", "SoulSoil"), wary=True),
    "dead_bush|.*_dry_grass": Footing("down", (*SOIL, "Sand", "Terracotta"), wary=True),
    "wither_rose": Footing("down", (*SOIL, "Netherrack", "SoulSand", "SoulSoil"), wary=True),
    "(crimson|warped)_(fungus|roots)|nether_sprouts": Footing(
        "down", (*SOIL, "Nylium", "SoulSoil"), wary=True
    ),
    "(flowering_)?azalea|mangrove_propagule|small_dripleaf": Footing(
        "down", (*SOIL, "Clay"), wary=True
    ),
    f"{FLOWERS}|{TALL_PLANTS}|(?!bamboo).*_sapling|short_grass|fern|(sweet_berry_|firefly_)?bush": (
        Footing("down", SOIL, wary=True)
    ),
    "cactus_flower": Footing("down", ("Cactus", "Farmland", "CentreFace"), wary=True),
    "lily_pad|frogspawn": Footing("down", ("WaterSource", "Ice"), wary=True),
    "cactus": Footing("down", ("OwnKind", "Sand"), wary=True, delay=1),
    "sugar_cane": Footing("down", ("OwnKind", "Dirt", "Sand"), wary=True, delay=1),
    "bamboo": Footing("down", ("OwnKind", "Dirt", "Sand", "Gravel"), wary=True, delay=1),
}


def footing(state: State) -> Footing:
    properties = state.properties
    found = next((each for names, each in FOOTINGS.items() if state.named(names)), Footing())
    if not found.grounds:
        return found
    if properties.get("half") == "upper":
        return Footing("down", ("OwnKind",), wary=True)
    if state.name == "mangrove_propagule" and state.has("hanging"):
        return Footing("up", ("MangroveLeaves",), wary=True)
    attachment = properties.get("attachment", "")
    if state.has("hanging") or attachment == "ceiling":
        return Footing("up", ("CentreFace",))
    if found.side == "ahead" or attachment.endswith("wall"):
        return found._replace(side=properties["facing"])
    if found.side == "behind":
        return found._replace(side=OPPOSITE[properties["facing"]])
    return found


def habits(state: State) -> list[str]:
    found = [habit for habit, (pattern, _) in HABITS.items() if state.named(pattern)]
    if state.has("waterlogged"):
        found.append("Waterlogged")
    is_on = state.has("powered") or state.properties.get("power", "0") != "0"
    if is_on and state.named(SILENT_SOURCES):
        found.append("Emits")
    return found


def heeded(state: State) -> list[str]:
    traits = {trait for habit in habits(state) for trait in HABITS[habit][1]}
    if footing(state).grounds:
        traits.add(SHAPE)
    # Opening or closing it stirs its water.
    if state.has("waterlogged") and state.named(".*_trapdoor"):
        traits.add(PLACEMENT)
    return sorted(traits)


def _is_solid(state: State) -> bool:
    if state.named(NEVER_SOLID):
        return False
    if state.named(ALWAYS_SOLID):
        return True
    if not state.shape:
        return False
    sizes = [
        max(box[axis + 3] for box in state.shape) - min(box[axis] for box in state.shape)
        for axis in range(3)
    ]
    return sum(sizes) >= 35 or sizes[1] >= 16


def grounds(state: State) -> list[str]:
    """What this state is to a block that rests on it or flows into it."""
    found = [ground for ground, pattern in GROUNDS.items() if state.named(pattern)]
    if _is_solid(state):
        found.append("Solid")
    if any(box[1] < 16 <= box[4] for box in state.shape) or state.named("soul_sand|mud"):
        found.append("Top")
    is_still = state.name == "water" and state.properties["level"] == "0"
    if is_still or "Waterlogged" in habits(state):
        found.append("WaterSource")
    return found
