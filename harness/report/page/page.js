// Lays out the report and follows the keyboard. A case's own words reach the page only as text nodes.

const CELL = 40;
const MOST_CELLS_AT_ONCE = 4000;
const MOST_WAVES = 14;
const MOST_LINKS = 40;
const WAVE_MOMENTS = 160;

const report = JSON.parse(document.getElementById("data").textContent);
const moments = momentsOf(report.tracks);
const tracks = report.tracks.map((track) => new Track(track, moments));
const sides = tracks.slice(0, 2);
const model = tracks.find((track) => track.name === "model");
const [from, to] = [report.region.from, report.region.to].map(coordinatesOf);
const [width, height, depth] = to.map((end, axis) => end - from[axis] + 1);
const keys = [...new Set(sides.flatMap((side) => [...side.cells.keys(), ...[...side.things.keys()].map((key) => key.split(" ")[0])]))];
const keysByLayer = new Map(Array.from({ length: height }, (_, rise) => [from[1] + rise, []]));
for (const key of keys) keysByLayer.get(coordinatesOf(key)[1]).push(key);
const changing = keys.filter((key) => sides.some((side) => side.cells.get(key)?.some((entry) => entry.index > 0)));
const findingIndex = report.finding && Math.max(0, moments.findLastIndex((moment) => !isBefore(report.finding, moment)));

const view = {
  index: findingIndex ?? 0,
  selected: report.focus,
  layer: width * height * depth <= MOST_CELLS_AT_ONCE ? "all" : coordinatesOf(report.focus)[1],
  size: CELL,
};

const find = (selector) => document.querySelector(selector);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

function row(key, ...cells) {
  const made = element("tr", "", ...cells);
  made.dataset.key = key;
  return made;
}
const heads = (...names) => element("tr", "", ...names.map((name) => element("th", "", name)));
const code = (...children) => element("td", "code", ...children);

function differs(key, index) {
  if (sides.some((side) => index >= side.endIndex)) return false;
  const [a, b] = sides.map((side) => side.cellAt(key, index));
  if (!a.shown || !b.shown) return false;
  return a.id !== b.id || Boolean(report.comparesData && a.held !== b.held);
}

function showHeader() {
  document.title = `${report.name} · redstep`;
  find("#name").textContent = report.name;
  find("#note").textContent = report.note;
  const [first, last] = [moments[0].tick, moments.at(-1).tick];
  const facts = [counted(report.blocks, "block"), counted(report.ticks, "tick"), `${report.controller} controller`, `origin ${report.origin}`];
  if (report.cropped) facts.push(`showing ${report.region.from} to ${report.region.to}`);
  if (first > 0 || last < report.ticks) facts.push(`showing ticks ${first} to ${last}`);
  find("#facts").textContent = facts.join(" · ");

  const agreed = report.stop ? `the sides agree, until ${report.stop}` : "the sides agree after every tick and edit";
  const [headline, ...values] = (report.finding?.text ?? agreed).trimEnd().split("\n");
  find("#headline").textContent = headline[0].toUpperCase() + headline.slice(1);
  find("#values").textContent = values.map((line) => line.replace(/^ {2}/, "")).join("\n");
  find("#verdict").className = report.finding ? "differs" : report.stop ? "stopped" : "";
  find("#to-finding").hidden = find("#right").hidden = !report.finding;
  find("#left").classList.toggle("wide", !report.finding);
  find("#slider").max = moments.length - 1;
  find("#layer").append(new Option("all", "all"), ...[...keysByLayer.keys()].reverse().map((y) => new Option(`y = ${y}`, y)));
}

function layerMarkup(side, y) {
  const scale = view.size / CELL;
  const [left, top] = [26 / scale, 34 / scale];
  const place = (key) => {
    const [x, , z] = coordinatesOf(key);
    return `transform="translate(${(x - from[0] + 0.5) * CELL} ${(z - from[2] + 0.5) * CELL})"`;
  };
  const ring = (key, kind, half) => `<g ${place(key)}>${square("none", half, `class="ring ${kind}" data-at="${key}"`)}</g>`;
  const parts = [`<text class="axis title" x="${-left}" y="${-27 / scale}" font-size="${12 / scale}">y=${y}</text>`];
  const every = view.size < 26 ? 2 : 1;
  const axis = (text, x, z) => `<text class="axis" x="${x}" y="${z}" font-size="${10 / scale}">${text}</text>`;
  let lines = "";
  for (let column = 0; column <= width; column++) {
    lines += `M${column * CELL} 0V${depth * CELL}`;
    if (column < width && column % every === 0) parts.push(axis((column ? "" : "x=") + (from[0] + column), (column + 0.5) * CELL, -11 / scale));
  }
  for (let line = 0; line <= depth; line++) {
    lines += `M0 ${line * CELL}H${width * CELL}`;
    if (line < depth) parts.push(axis(from[2] + line, -15 / scale, (line + 0.5) * CELL));
  }
  parts.push(`<path class="grid" d="${lines}"/>`);

  // What lies below shows through, so that a layer can be placed at a glance.
  for (const key of keysByLayer.get(y - 1) ?? []) {
    if (side.cellAt(key, view.index).conducts) parts.push(`<g ${place(key)}>${square("#f0f1f4", 19, "")}</g>`);
  }
  const rings = [];
  for (const key of keysByLayer.get(y)) {
    const cell = side.cellAt(key, view.index);
    const things = side.thingsAt(key, view.index).map((thing) => THINGS[thing.kind]).join("");
    parts.push(`<g class="cell" data-at="${key}" ${place(key)}><title>${key} ${stateText(cell)}</title>${drawing(cell)}${things}</g>`);
    if (differs(key, view.index) || (view.index === findingIndex && key === report.finding.pos)) {
      rings.push(ring(key, "differs", 19));
    } else if (side.changedAt(key, view.index)) {
      rings.unshift(ring(key, "changed", 19));
    }
  }
  if (coordinatesOf(view.selected)[1] === y) rings.push(ring(view.selected, "selected", 22));
  const [boxWidth, boxHeight] = [width * CELL + left + 5, depth * CELL + top + 6];
  return `<svg data-y="${y}" role="img" aria-label="Layer ${y}" width="${boxWidth * scale}" height="${boxHeight * scale}"
    viewBox="${-left} ${-top} ${boxWidth} ${boxHeight}">${parts.join("")}${rings.join("")}</svg>`;
}

function showSide(side, section) {
  const ended = view.index >= side.endIndex || (side.end && view.index === moments.length - 1);
  const remark = !report.finding ? `and ${sides[1].name}, alike` : side === sides[0] ? "trusted" : "under test";
  section.querySelector("h2").replaceChildren(side.name, element("small", "", ended ? `${remark}; after this, ${side.end}` : remark));
  const layers = view.layer === "all" ? [...keysByLayer.keys()].filter((y) => height === 1 || keysByLayer.get(y).length > 0) : [view.layer];
  section.querySelector(".layers").innerHTML = layers.map((y) => layerMarkup(side, y)).join("");
  const things = side.thingsAt(view.selected, view.index).map((thing) => `; ${thing.text}`).join("");
  section.querySelector(".cell-text").textContent = `${view.selected} ${stateText(side.cellAt(view.selected, view.index))}${things}`;
}

function showCauses() {
  const chain = model.chainAt(view.selected, view.index, MOST_LINKS);
  const heading = chain.length > 0 ? "in the model" : "the model has done nothing here so far";
  find("#causes h2").replaceChildren(`Causes at ${view.selected}`, element("small", "", heading));
  const rows = chain.map((link) =>
    row(link.key, code(link.tick), code(link.key), element("td", "", element("b", "", link.block), ` · ${link.text}`),
      code(...link.rules.split(", ").map((rule) => element("span", "rule", rule)))));
  if (chain[0]?.previous >= 0) rows.unshift(element("tr", "", code("…"), code(), element("td", "none", "earlier causes"), code()));
  find("#causes table").replaceChildren(...(rows.length > 0 ? [heads("tick", "position", "what happened", "rules"), ...rows] : []));
  find("#causes").scrollTop = find("#causes").scrollHeight * (chain.length > 12);
}

function showQueues() {
  const frames = sides.map((side) => side.frameAt(view.index));
  const queues = frames.map((frame) => [
    ...(frame.pending ?? []).map((tick) => [keyOf(tick), tick[3], tick[4], tick[5]]),
    ...(frame.events ?? []).map((event) => [keyOf(event), event[3], "event", `type ${event[4]}`]),
  ]);
  find("#queue .pair").replaceChildren(...queues.map((queue, which) => {
    const rows = queue.map(([key, block, due, priority], place) => {
      const made = row(key, code(due), code(priority), code(key), element("td", "", block));
      made.classList.toggle("differs", Boolean(report.comparesPending) && String(queue[place]) !== String(queues[1 - which][place]));
      return made;
    });
    const more = (frames[which].pendingCount ?? 0) - (frames[which].pending?.length ?? 0);
    const rest = more > 0 ? `and ${more.toLocaleString("en")} more` : rows.length > 0 ? "" : report.comparesPending ? "empty" : "empty, or not shown";
    const table = element("table", "", ...(rows.length > 0 ? [heads("due", "priority", "position", "block"), ...rows] : []));
    return element("div", "", element("h3", "", sides[which].name), table, element("p", "none", rest));
  }));
}

// The moments that the waveforms span: all, or a page of them that holds the present one.
function waveSpan() {
  const first = Math.max(0, Math.min(Math.floor(view.index / (WAVE_MOMENTS / 2) - 0.5) * (WAVE_MOMENTS / 2), moments.length - WAVE_MOMENTS));
  const count = Math.min(WAVE_MOMENTS, moments.length - first);
  const left = 230;
  return { first, count, left, step: (Math.max(find("#waves div").clientWidth, 500) - left - 12) / count };
}

// The selected cell, and the changing cells nearest to it.
function waveKeys() {
  const centre = coordinatesOf(view.selected);
  const distance = (key) => coordinatesOf(key).reduce((sum, value, axis) => sum + Math.abs(value - centre[axis]), 0);
  const others = changing.filter((key) => key !== view.selected).map((key) => [distance(key), key]);
  return [view.selected, ...others.sort((a, b) => a[0] - b[0]).slice(0, MOST_WAVES - 1).map(([, key]) => key)];
}

function showWaves() {
  const { first, count, left, step } = waveSpan();
  const indices = Array.from({ length: count }, (_, offset) => first + offset);
  const x = (index) => left + (index - first) * step;
  const shown = waveKeys();
  const bottom = 24 + 26 * shown.length;
  const parts = [`<rect class="cursor" x="${x(view.index)}" width="${Math.max(step, 2)}" height="${bottom}"/>`];
  let labelled = -Infinity;
  for (const index of indices) {
    const middle = x(index) + step / 2;
    if (moments[index].edit) {
      parts.push(`<path class="edit" d="M${middle - 4} 14h8l-4 7Z"/>`);
    } else if (x(index) - labelled >= 48) {
      labelled = x(index);
      parts.push(`<text class="axis" x="${middle}" y="8">${moments[index].tick}</text><path class="grid" d="M${x(index)} 16V${bottom}"/>`);
    }
  }
  shown.forEach((key, place) => {
    const floor = 44 + 26 * place;
    // A block that comes and goes is drawn high while it is there.
    const cells = sides.flatMap((side) => side.cells.get(key) ?? []).map((entry) => entry.value);
    const carriesSignal = cells.some((cell) => cell.level > 0);
    const comesAndGoes = !carriesSignal && new Set(indices.map((index) => sides[0].cellAt(key, index).block)).size > 1;
    const heightOf = (cell) => (!comesAndGoes ? cell.level : cell.drawing === "air" ? 0 : cell.drawing === "moving" ? 7.5 : 15);
    const y = (side, index) => floor - 1.1 * heightOf(side.cellAt(key, index));
    const trusted = `M${left} ${y(sides[0], first)}` + indices.map((index) => `V${y(sides[0], index)}H${x(index + 1)}`).join("");
    const apart = indices.filter((index) => differs(key, index));
    const bands = apart.map((index) => `M${x(index)} ${floor - 21}h${step}v25h${-step}Z`).join("");
    const tested = apart.map((index) => `M${x(index)} ${y(sides[1], index)}h${step}`).join("");
    const block = cells.find((cell) => cell.drawing !== "air" && cell.drawing !== "moving")?.block ?? "air";
    parts.push(`<g data-wave="${key}"><text class="label ${place === 0 ? "selected" : ""}" data-key="${key}" y="${floor - 8}">${`${key} ${block}`.slice(0, 32)}</text>
      <path class="apart" d="${bands}"/><path class="under" d="${trusted}V${floor}H${left}Z"/>
      <path class="first" d="${trusted}"/><path class="second" d="${tested}"/></g>`);
  });
  find("#waves div").innerHTML = `<svg role="img" aria-label="Waveforms" width="${x(first + count) + 12}" height="${bottom}">${parts.join("")}</svg>`;
  find("#waves small").textContent = (report.finding ? `red: ${sides[0].name}; blue: ${sides[1].name}, where it differs; ` : "") + "▾ an edit";
}

function show() {
  const moment = moments[view.index];
  const text = `tick ${moment.tick}${moment.edit ? `, then ${moment.edit}` : moment.step === 0 ? ", the start" : ""}`;
  Object.assign(find("#moment"), { textContent: text, title: text });
  find("#slider").value = view.index;
  find("#slider").setAttribute("aria-valuetext", text);
  find("#layer").value = view.layer;
  showSide(sides[0], find("#left"));
  if (report.finding) showSide(sides[1], find("#right"));
  showCauses();
  showQueues();
  showWaves();
}

function update(changes) {
  Object.assign(view, changes);
  view.index = Math.max(0, Math.min(view.index, moments.length - 1));
  view.size = Math.max(12, Math.min(view.size, 96));
  show();
}

function scrollToSelected() {
  for (const layers of document.querySelectorAll(".layers")) {
    const [ring, box] = [layers.querySelector(".ring.selected"), layers].map((node) => node?.getBoundingClientRect());
    if (ring?.width) layers.scrollBy(ring.x + ring.width / 2 - box.x - box.width / 2, ring.y + ring.height / 2 - box.y - box.height / 2);
  }
}

function select(key, more = {}) {
  const y = coordinatesOf(key)[1];
  update({ selected: key, layer: view.layer === "all" || !keysByLayer.has(y) ? view.layer : y, ...more });
  scrollToSelected();
}

function step(direction, toChange) {
  const isQuiet = (index) => moments[index] && !moments[index].edit && !sides.some((side) => side.frames[index]?.cells);
  let index = view.index + direction;
  while (toChange && isQuiet(index)) index += direction;
  update({ index });
}

function climb(direction) {
  const y = view.layer === "all" ? coordinatesOf(view.selected)[1] : view.layer + direction;
  update({ layer: keysByLayer.has(y) ? y : "all" });
}

function zoom(factor) {
  update({ size: Math.round(view.size * factor) });
  scrollToSelected();
}

const toFinding = () => report.finding && select(report.finding.pos ?? view.selected, { index: findingIndex });

// The largest size at which all that is shown fits its panel, as long as it stays legible.
function fittingSize() {
  const panel = find("#left .layers").clientWidth;
  const layers = view.layer === "all" ? height : 1;
  for (let size = 60; size > 30; size -= 2) {
    const across = Math.floor((panel + 14) / (width * size + 46));
    if (across > 0 && Math.ceil(layers / across) * (depth * size + 46) <= window.innerHeight * (size > 40 ? 0.4 : 0.74)) return size;
  }
  return 30;
}

const KEYS = {
  ArrowLeft: (event) => step(-1, event.shiftKey),
  ArrowRight: (event) => step(1, event.shiftKey),
  ArrowUp: () => climb(1),
  ArrowDown: () => climb(-1),
  Home: () => update({ index: 0 }),
  End: () => update({ index: Infinity }),
  "+": () => zoom(1.25),
  "=": () => zoom(1.25),
  "-": () => zoom(0.8),
  d: toFinding,
  D: toFinding,
};

function listen() {
  document.addEventListener("keydown", (event) => {
    if (!(event.key in KEYS) || event.ctrlKey || event.metaKey || event.altKey || event.target === find("#layer")) return;
    event.preventDefault();
    KEYS[event.key](event);
  });
  find("#slider").oninput = ({ target }) => update({ index: Number(target.value) });
  find("#layer").onchange = ({ target }) => update({ layer: target.value === "all" ? "all" : Number(target.value) });
  find("#back").onclick = (event) => step(-1, event.shiftKey);
  find("#forward").onclick = (event) => step(1, event.shiftKey);
  find("#larger").onclick = KEYS["+"];
  find("#smaller").onclick = KEYS["-"];
  find("#to-finding").onclick = toFinding;
  find("main").onclick = ({ target, clientX, clientY }) => {
    const [named, svg] = [target.closest("[data-key]"), target.closest("svg")];
    if (named) return select(named.dataset.key);
    if (!svg) return;
    const point = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    if (svg.dataset.y === undefined) {
      const span = waveSpan();
      if (point.x >= span.left) update({ index: span.first + Math.floor((point.x - span.left) / span.step) });
    } else if (point.x >= 0 && point.y >= 0) {
      update({ selected: keyOf([from[0] + Math.floor(point.x / CELL), svg.dataset.y, from[2] + Math.floor(point.y / CELL)]) });
    }
  };
  const panels = [...document.querySelectorAll(".layers")];
  panels.forEach((panel, which) => {
    panel.onscroll = () => panels[1 - which].scrollTo(panel.scrollLeft, panel.scrollTop);
  });
  window.onresize = showWaves;
}

showHeader();
listen();
select(view.selected, { size: fittingSize() });
