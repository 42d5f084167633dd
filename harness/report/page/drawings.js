// Blocks from above, as SVG markup in a square from -20 to 20 with north at the top. Every word
// in them comes from the block table, never from a case's own text.

const ANGLE = { north: 0, east: 90, south: 180, west: 270 };
const OPPOSITE = { north: "south", south: "north", east: "west", west: "east", up: "down", down: "up" };
const SIDES = Object.keys(ANGLE);
const INK = "#1f2430";
const WOOD = "#d2a868";
// The first word of a block's name that is here gives its colour.
const TINTS = {
  white: "#eef0f2", orange: "#f6c391", magenta: "#e4a9e0", yellow: "#f3e494", lime: "#c0e69b",
  pink: "#f7c4d6", gray: "#b9bec6", cyan: "#9fd6d9", purple: "#c6abe6", blue: "#a9c4f0",
  brown: "#c9ab8e", green: "#abcd9a", red: "#eaa9a3", black: "#8d919a", gold: "#f3dc7d",
  glass: "#dff1fa", ice: "#cfe4fb", obsidian: "#857a9c", quartz: "#efebe4", iron: "#dfe2e6",
  planks: "#e0c493", log: "#c7a574", sandstone: "#e8ddb5", water: "#a9c4f0",
};

const tint = (name, usual) => TINTS[name.split("_").find((word) => word in TINTS)] ?? usual;
const glow = (level) => (level > 0 ? `hsl(4 ${66 + level}% ${35 + level}%)` : "#6e4a4a");
const turned = (dir, body) => `<g transform="rotate(${ANGLE[dir] ?? 0})">${body}</g>`;
const rect = (x, y, width, height, fill, more = "") =>
  `<rect x="${x}" y="${y}" width="${width}" height="${height}" rx="2" fill="${fill}" ${more}/>`;
const OUTLINE = 'stroke="#00000045"';
const square = (fill, half = 19, more = OUTLINE) => rect(-half, -half, 2 * half, 2 * half, fill, more);
const disc = (x, y, radius, fill, more = "") =>
  `<circle cx="${x}" cy="${y}" r="${radius}" fill="${fill}" ${more}/>`;
const stroke = (path, colour, width) =>
  `<path d="${path}" fill="none" stroke="${colour}" stroke-width="${width}" stroke-linejoin="round"/>`;
const label = (text, fill = INK, size = 15, y = 0.5) =>
  `<text y="${y}" font-size="${size}" font-weight="700" fill="${fill}">${text}</text>`;
const caption = (text, y = 0.5, fill = "#3d4452") => label(text.slice(0, 7), fill, 8.5, y);
const lastWord = (name) => name.replace(/_block$/, "").split("_").pop();

function arrow(dir, colour = INK) {
  const ring = disc(0, 0, 8, "none", `stroke="${colour}" stroke-width="2.4"`);
  if (dir === "up") return ring + disc(0, 0, 3, colour);
  if (dir === "down") return ring + stroke("M-5-5 5 5M5-5-5 5", colour, 2.4);
  return turned(dir, `<path d="M0-11 9 0H3.5V10H-3.5V0H-9Z" fill="${colour}"/>`);
}

function diode(cell, outline, text, extra = "") {
  const on = cell.props.powered === "true";
  const body = `<path d="${outline}" fill="${on ? glow(15) : "#fff"}" stroke="${glow(on ? 1 : 0)}"
    stroke-width="1.6" stroke-linejoin="round"/>`;
  return square("#e3e5e9") + turned(OPPOSITE[cell.props.facing], body + extra) + text(on ? "#fff" : INK);
}

// Levers and buttons: against their wall, or else in the middle.
function mounted({ props }, body) {
  if (props.face === "wall") return turned(props.facing, `<g transform="translate(0 11)">${body}</g>`);
  return turned(props.facing, body) + (props.face === "ceiling" ? caption("ceiling", -15) : "");
}

const pistonFace = (sticky) => (sticky ? "#7fc56b" : WOOD);
const swung = (cell) => (cell.props.powered === "true" ? glow(15) : tint(cell.block, WOOD));

const DRAWINGS = {
  air: () => "",
  inert: ({ block, conducts }) =>
    conducts
      ? square(tint(block, "#c4c8cf"))
      : square(tint(block, "#f0f1f4"), 18, 'stroke="#8a93a3" stroke-dasharray="3 2"') +
        caption(lastWord(block)),

  wire({ props, level }) {
    const arms = SIDES.filter((side) => props[side] !== "none").map((side) => {
      const climb = props[side] === "up" ? `<path d="M-8-20H8L0-11Z" fill="${glow(level)}"/>` : "";
      return turned(side, stroke("M0 0V-20", glow(level), 6) + climb);
    });
    return arms.join("") + disc(0, 0, 10.5, glow(level)) + label(level, "#fff", 13);
  },
  repeater: (cell) =>
    diode(cell, "M0-18 14-3V16H-14V-3Z", (ink) => label(cell.props.delay, ink, 17),
      cell.props.locked === "true" ? rect(-19, 10, 38, 6, INK) : ""),
  comparator: (cell) =>
    diode(cell, "M0-18 17 4V17H6L0 12-6 17H-17V4Z", (ink) =>
      label((cell.props.mode === "subtract" ? "−" : "≥") + cell.level, ink, 13)),
  torch({ props, level }) {
    const stick = props.facing ? turned(props.facing, stroke("M0 0V20", "#9a7440", 5)) : "";
    const halo = level > 0 ? disc(0, 0, 14, "#ff5a3c44") : "";
    return halo + stick + disc(0, 0, 8, glow(level), 'stroke="#9a7440" stroke-width="2"') +
      disc(0, 0, 3, level > 0 ? "#ffe680" : "#3d2a2a");
  },
  lamp: ({ level }) =>
    square(level > 0 ? "#ffd84d" : "#6d5138") +
    stroke("M0-14 14 0 0 14-14 0Z", level > 0 ? "#e09a00" : "#9b7a58", 2) +
    disc(0, 0, 5, level > 0 ? "#fffbe0" : "#4a3626"),
  bulb: ({ props, level }) =>
    square("#c9825a") + disc(0, 0, 13, level > 0 ? "#ffd84d" : "#6d5138") +
    disc(0, 0, 4, glow(props.powered === "true" ? 15 : 0)),
  source: () => square(glow(12)) + square("none", 12, 'stroke="#ffffff77" stroke-width="2"') + label(15, "#fff", 13),
  target: ({ level }) =>
    square("#f3e9dc") + disc(0, 0, 14, "none", `stroke="${glow(15)}" stroke-width="3.5"`) +
    (level > 0 ? label(level, INK, 13) : disc(0, 0, 5, glow(15))),
  lever: (cell) => {
    const x = cell.level > 0 ? 10 : -10;
    return mounted(cell, rect(-13, -5, 26, 13, "#9aa1ad", OUTLINE) +
      stroke(`M0 2 ${x}-9`, "#9a7440", 4) + disc(x, -9, 5, glow(cell.level)));
  },
  button: (cell) =>
    mounted(cell, rect(-10, -4, 20, 12, cell.level > 0 ? glow(15) : /stone/.test(cell.block) ? "#9aa1ad" : WOOD, OUTLINE)),
  plate: ({ block, props, level }) =>
    square(level > 0 ? glow(level) : /stone|heavy/.test(block) ? "#d5d8de" : "#ecd9a8", 15) +
    (props.power ? label(level, level > 0 ? "#fff" : INK, 13) : caption("plate", 0.5, level > 0 ? "#fff" : INK)),
  observer: ({ props, level }) =>
    square("#555c6b") + arrow(OPPOSITE[props.facing], level > 0 ? "#ff6552" : "#e6e8ec") +
    (props.facing in ANGLE ? turned(props.facing, disc(-8, -15, 2.6, "#fff") + disc(8, -15, 2.6, "#fff")) : ""),

  piston({ block, props, level }) {
    const face = pistonFace(block === "sticky_piston");
    const mark = arrow(props.facing, level > 0 ? glow(15) : INK);
    if (!(props.facing in ANGLE)) return square("#a4aab5") + square(face, 14) + mark;
    const front = level > 0 ? rect(-3.5, -20, 7, 10, WOOD, OUTLINE) : rect(-19, -19, 38, 8, face, OUTLINE);
    return turned(props.facing, front + rect(-19, -11, 38, 30, "#a4aab5", OUTLINE) +
      `<g transform="translate(0 4)">${arrow("north", level > 0 ? glow(15) : INK)}</g>`);
  },
  head({ props }) {
    const face = pistonFace(props.type === "sticky");
    if (!(props.facing in ANGLE)) return square(face) + arrow(props.facing);
    return turned(props.facing, rect(-3.5, -12, 7, 32, WOOD, OUTLINE) + rect(-19, -19, 38, 8, face, OUTLINE));
  },
  moving: ({ carried }) =>
    square("#e8effc", 18, 'stroke="#175cd3" stroke-width="1.6" stroke-dasharray="4 3"') +
    (carried ? `<g transform="scale(.68)">${drawing({ ...carried, level: 0, held: "" })}</g>` : ""),
  slime: ({ block }) =>
    block === "honey_block" ? square("#f9cf6b") + square("#f0ad2b", 11, "") : square("#b2e59c") + square("#7fc56b", 11, ""),

  door: (cell) =>
    turned(cell.props.facing, cell.props.open === "true"
      ? rect(cell.props.hinge === "left" ? -19 : 12, -19, 7, 38, swung(cell), OUTLINE)
      : rect(-19, 12, 38, 7, swung(cell), OUTLINE)) + caption("door"),
  trapdoor: (cell) =>
    (cell.props.open === "true"
      ? turned(cell.props.facing, rect(-19, 12, 38, 7, swung(cell), OUTLINE))
      : square(swung(cell), 18)) + caption("trap"),
  gate: (cell) =>
    turned(cell.props.facing, stroke(cell.props.open === "true" ? "M-17 3V-15M17 3V-15" : "M-20 0H20", swung(cell), 5)) +
    caption("gate", 12),
  note: ({ level }) => square("#8a5f41") + label("♪", level > 0 ? "#ff8b7a" : "#f3e9dc", 22),
  fence: ({ block, props }) => {
    const colour = /_wall$/.test(block) ? "#9aa1ad" : /_fence$/.test(block) ? WOOD : "#a9d3e8";
    const joined = SIDES.filter((side) => props[side] !== "false" && props[side] !== "none");
    return joined.map((side) => turned(side, stroke("M0 0V-20", colour, props[side] === "tall" ? 9 : 5))).join("") +
      (props.up === "false" ? "" : square(colour, 7));
  },
  leaves: ({ props }) => square("#8fc47e") + label(props.distance, "#24511c", 13),
  rail({ block, props, level }) {
    const [first, second] = props.shape.split("_");
    const ends = first === "ascending" ? [second, OPPOSITE[second]] : [first, second];
    const track = stroke("M-7 7V-20M7 7V-20", block === "powered_rail" ? "#d9a916" : "#7d8594", 3) +
      stroke("M-11-12H11", "#9a7440", 3);
    return ends.map((end) => turned(end, track)).join("") +
      (first === "ascending" ? turned(second, `<path d="M-6-12H6L0-20Z" fill="${INK}"/>`) : "") +
      (props.powered ? disc(0, 0, 4.5, glow(level)) : "");
  },

  hopper: ({ props, level, held }) =>
    square("#555c6b") + square("#2f3440", 14, "") + arrow(props.facing, level > 0 ? "#ff6552" : "#e6e8ec") + stock(held),
  container({ block, props, level, held }) {
    const fires = block === "dropper" || block === "dispenser";
    const body = square(/barrel|chest/.test(block) ? WOOD : /shulker/.test(block) ? "#c6abe6" : "#b4bac4");
    const name = block.replace("_box", "").split("_").pop();
    const aim = fires ? `<g transform="translate(0 -4) scale(.9)">${arrow(props.facing, level > 0 ? glow(15) : INK)}</g>` : "";
    return body + aim + caption(name, fires ? 13 : 0.5) + stock(held);
  },
};

// How many items a container holds, in its corner.
function stock(held) {
  const counts = [...held.matchAll(/(\d+) \w+ in slot/g)].map((match) => Number(match[1]));
  if (counts.length === 0) return "";
  const total = String(counts.reduce((sum, count) => sum + count));
  const width = 5 + 5.5 * total.length;
  return `<g transform="translate(${19 - width / 2} -13.5)">${rect(-width / 2, -5.5, width, 11, "#fff", OUTLINE)}${label(total, INK, 9)}</g>`;
}

// Item frames and entities on plates.
const THINGS = {
  frame: rect(-18, -18, 13, 13, "#f3e9dc", 'stroke="#9a7440" stroke-width="2.5"'),
  stand: disc(-13, 8, 3, "#175cd3") + rect(-17, 12, 8, 7, "#175cd3"),
};

function drawing(cell) {
  return DRAWINGS[cell.drawing](cell);
}
