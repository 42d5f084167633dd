"""Our rules for the facts that minecraft-data lacks. Names are those of block_facts.h.

Each table maps a value to a pattern of block names. The first match decides.
"""

import re

from game_data import Item, State
from outlines import CUBE

HEADS = "(?!piston).*_(head|skull)"
SHULKER_BOXES = ".*shulker_box"
FURNACES = "furnace|blast_furnace|smoker"
SIGNS_AND_BANNERS = ".*_(sign|banner)"
CAKES = "cake|.*candle_cake"
FLOWERS = (
    "dandelion|torchflower|poppy|blue_orchid|allium|azure_bluet|.*_tulip|oxeye_daisy|cornflower"
    "|lily_of_the_valley|.*_eyeblossom|pink_petals|wildflowers"
)
TALL_PLANTS = "sunflower|lilac|rose_bush|peony|tall_grass|large_fern|pitcher_plant"
AMETHYST_BUDS = "amethyst_cluster|.*_amethyst_bud"

FAMILIES = {
    "Air": "(cave_|void_)?air",
    "Wire": "redstone_wire",
    "Repeater": "repeater",
    "Comparator": "comparator",
    "Torch": "redstone_torch",
    "WallTorch": "redstone_wall_torch",
    "Lamp": "redstone_lamp",
    "RedstoneBlock": "redstone_block",
    "Lever": "lever",
    "Button": ".*_button",
    "LightPlate": "light_weighted_pressure_plate",
    "HeavyPlate": "heavy_weighted_pressure_plate",
    "Plate": ".*_pressure_plate",
    "Observer": "observer",
    "Target": "target",
    "Door": ".*_door",
    "Trapdoor": ".*_trapdoor",
    "Gate": ".*_fence_gate",
    "NoteBlock": "note_block",
    "Bulb": ".*copper_bulb",
    "Rail": "rail",
    "PoweredRail": "(powered|activator)_rail",
    "DetectorRail": "detector_rail",
    "Fence": ".*_fence",
    "Pane": ".*_(pane|bars)",
    "Wall": ".*_wall",
    "Leaves": ".*_leaves",
    "Piston": "piston",
    "StickyPiston": "sticky_piston",
    "PistonHead": "piston_head",
    "MovingPiston": "moving_piston",
    "Slime": "slime_block",
    "Honey": "honey_block",
    "Barrel": "barrel",
    "ShulkerBox": SHULKER_BOXES,
    "Chest": "(trapped_|.*copper_)?chest",
    "Hopper": "hopper",
    "Dropper": "dropper",
    "Dispenser": "dispenser",
    "Crafter": "crafter",
    "FacedContainer": f"{FURNACES}|brewing_stand|decorated_pot",
}

# Every match counts.
TRAITS = {
    "SignalSource": (
        "redstone_(wire|block|torch|wall_torch)|lever|.*_(button|pressure_plate)|repeater"
        "|comparator|observer|target|detector_rail|trapped_chest|daylight_detector|tripwire_hook"
        "|lectern|jukebox|.*lightning_rod|.*sculk_sensor"
    ),
    "BlockEntity": (
        f"{HEADS}|{SHULKER_BOXES}|{FURNACES}|{SIGNS_AND_BANNERS}|.*chest|.*_bed|.*_shelf"
        "|.*command_block|.*spawner|.*campfire|.*golem_statue|.*sculk_sensor|suspicious_.*"
        "|sculk_(catalyst|shrieker)|barrel|beacon|bee_nest|beehive|bell|brewing_stand|comparator"
        "|chiseled_bookshelf|conduit|crafter|creaking_heart|daylight_detector|decorated_pot"
        "|dispenser|dropper|enchanting_table|end_(gateway|portal)|hopper|jigsaw|jukebox|lectern"
        "|moving_piston|structure_block|test_(instance_)?block|vault"
    ),
    "Stone": "(stone|polished_blackstone)_(button|pressure_plate)",
    "Iron": "iron_(trap)?door",
    "NetherBrick": "nether_brick_fence",
    "NeverJoined": f".*_leaves|barrier|(carved_)?pumpkin|jack_o_lantern|melon|{SHULKER_BOXES}",
    "RaisesWallPost": (
        f"(soul_|copper_|redstone_)?torch|{SIGNS_AND_BANNERS}|.*_pressure_plate|tripwire"
        "|cactus_flower"
    ),
    "Log": ".*_(log|wood|hyphae)|.*(crimson|warped)_stem",
    "MobHead": f"(?!.*_wall_){HEADS}",
    "UnmodelledMoves": (
        f"{FURNACES}|brewing_stand|decorated_pot|composter|jukebox|chiseled_bookshelf|.*_shelf"
    ),
}

# POW-3.
INSULATING_CUBES = (
    ".*glass|.*_leaves|(frosted_)?ice|glowstone|sea_lantern|beacon|tnt|redstone_block|observer"
    "|(sticky_)?piston|.*copper_(bulb|grate)|chorus_flower"
)

# PUSH-1. Blocks without a collision box break too, unless they are listed.
REACTIONS = {
    "PushOnly": ".*_glazed_terracotta",
    "Blocks": (
        "piston_head|.*anvil|grindstone|lodestone|(crying_)?obsidian|respawn_anchor"
        "|reinforced_deepslate"
    ),
    "Normal": (
        f".*air|.*rail|.*_fence_gate|.*_wall|{SIGNS_AND_BANNERS}|powder_snow|sea_lantern"
        "|dead_.*_coral.*"
    ),
    "Breaks": (
        f"{HEADS}|{SHULKER_BOXES}|{CAKES}|{AMETHYST_BUDS}|repeater|comparator|.*_door|.*_leaves"
        "|.*_bed|.*candle|.*lantern|potted_.*|flower_pot|.*azalea|bamboo|bell|big_dripleaf|cactus"
        "|budding_amethyst|(carved_)?pumpkin|melon|chorus_.*|cocoa|decorated_pot|dragon_egg|ladder"
        "|lily_pad|.*moss_(block|carpet)|pitcher_crop|pointed_dripstone|scaffolding|sea_pickle"
        "|snow|suspicious_.*|turtle_egg|.*golem_statue"
    ),
}

SLOTS = {
    "27": f"barrel|{SHULKER_BOXES}|{FAMILIES['Chest']}",
    "9": "dropper|dispenser|crafter",
    "5": "hopper|brewing_stand",
    "3": FURNACES,
    "1": "decorated_pot",
}

# ANA-1, for values that are no part of the state.
ANALOG_SOURCES = {
    "Chest": FAMILIES["Chest"],
    "Crafter": "crafter",
    "Contents": "|".join(SLOTS.values()),
    "Unmodelled": (
        ".*command_block|.*sculk_sensor|detector_rail|creaking_heart|.*_shelf|chiseled_bookshelf"
        "|.*golem_statue|lectern"
    ),
}

# NOTE-3. For the rest, the tool tells stone from wood.
INSTRUMENTS = {
    "zombie": "zombie_head",
    "skeleton": "skeleton_skull",
    "creeper": "creeper_head",
    "dragon": "dragon_head",
    "wither_skeleton": "wither_skeleton_skull",
    "piglin": "piglin_head",
    "custom_head": "player_head",
    "snare": "(red_|suspicious_)?(sand|gravel)|.*_concrete_powder|heavy_core",
    "hat": ".*glass(_pane)?|sea_lantern|beacon|conduit",
    "guitar": ".*_wool",
    "flute": "clay",
    "bell": "gold_block",
    "chime": "packed_ice",
    "xylophone": "bone_block",
    "iron_xylophone": "iron_block",
    "cow_bell": "soul_sand",
    "didgeridoo": "pumpkin",
    "bit": "emerald_block",
    "banjo": "hay_block",
    "pling": "glowstone",
    "basedrum": (
        "bedrock|end_portal_frame|reinforced_deepslate|trial_spawner|vault|creaking_heart"
        "|.*copper_ore|raw_.*_block"
    ),
    "harp": (
        f"{SHULKER_BOXES}|.*copper.*|.*lightning_rod|iron_(?!ore).*|.*amethyst.*|.*ice|.*rail"
        "|.*_button|.*_weighted_pressure_plate|.*piston.*|.*anvil|.*cauldron|.*lantern|infested_.*"
        "|(lapis|diamond|redstone|netherite)_block|ancient_debris|bell|brewing_stand|crafter"
        "|grindstone|hopper|lodestone|packed_mud|ladder|vine|glow_lichen|cocoa|carved_pumpkin"
        "|melon|chorus_.*|big_dripleaf.*|bamboo"
    ),
}

# DISP-4.
SPECIAL_ITEMS = (
    f"{HEADS}|{SHULKER_BOXES}|.*arrow|(blue_|brown_|.*_spawn_)?egg|snowball|.*potion"
    "|(experience|glass)_bottle|firework_rocket|(fire|wind)_charge|armor_stand|.*_(boat|raft)"
    "|.*minecart|(?!milk).*bucket|flint_and_steel|bone_meal|tnt|carved_pumpkin|glowstone|shears"
    "|brush|honeycomb|chest|.*_(helmet|chestplate|leggings|boots|armor|harness)|elytra|shield"
    "|saddle|(?!.*moss).*_carpet"
)


def family(state: State) -> str:
    return state.first_match(FAMILIES, "Inert")


def block_traits(state: State) -> list[str]:
    return [trait for trait, pattern in TRAITS.items() if state.named(pattern)]


def state_traits(state: State) -> list[str]:
    is_cube = state.shape == CUBE
    traits = []
    if (is_cube and not state.named(INSULATING_CUBES)) or state.named("soul_sand|mud"):
        traits.append("Conductor")
    if is_cube and not state.named(SHULKER_BOXES):
        traits.append("FullCube")
    return traits


def reaction(state: State) -> str:
    if state.unbreakable:
        return "Blocks"
    return state.first_match(REACTIONS, "Normal" if state.shape else "Breaks")


def slots(state: State) -> int:
    return int(state.first_match(SLOTS, "0"))


def _analog_value_of_state(state: State) -> int | None:
    properties = state.properties
    if state.named(FAMILIES["Bulb"]):
        return 15 * state.has("lit")
    if state.named("composter|(water|powder_snow)_cauldron"):
        return int(properties["level"])
    if state.named(CAKES):
        return 2 * (7 - int(properties.get("bites", 0)))
    if "honey_level" in properties:
        return int(properties["honey_level"])
    if state.name == "end_portal_frame":
        return 15 * state.has("eye")
    if state.name == "respawn_anchor":
        return 15 * int(properties["charges"]) // 4
    if state.name == "lectern" and not state.has("has_book"):
        return 0
    return {"cauldron": 0, "lava_cauldron": 3, "jukebox": 0}.get(state.name)


def analog(state: State) -> tuple[str, int]:
    value = _analog_value_of_state(state)
    return (state.first_match(ANALOG_SOURCES, "None"), 0) if value is None else ("Fixed", value)


def instrument(state: State) -> str:
    if "pickaxe" in state.tool or "incorrect_for" in state.tool:
        return state.first_match(INSTRUMENTS, "basedrum")
    return state.first_match(INSTRUMENTS, "bass" if "mineable/axe" in state.tool else "harp")


def dispensing(item: Item) -> str:
    return "Unmodelled" if re.fullmatch(SPECIAL_ITEMS, item.name) else "Ejects"
