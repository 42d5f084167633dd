// Reads the tracks that harness/report/track.h describes. A key is a position, "x,y,z".

const AIR = { id: 0, block: "air", drawing: "air", shown: true, props: {}, level: 0, held: "" };

const keyOf = (entry) => entry.slice(0, 3).join(",");
const coordinatesOf = (key) => key.split(",").map(Number);
const isBefore = (a, b) => a.step < b.step || (a.step === b.step && a.tick < b.tick);

// What each key held from which moment on.
class Histories extends Map {
  add(key, index, value) {
    if (!this.has(key)) this.set(key, []);
    this.get(key).push({ index, value });
  }
  entryAt(key, index) {
    return this.get(key)?.findLast((entry) => entry.index <= index);
  }
}

class Track {
  // `moments` are those of all tracks together: one may have stopped early.
  constructor({ name, end, frames }, moments) {
    Object.assign(this, { name, end, cells: new Histories(), things: new Histories() });
    Object.assign(this, { causes: new Histories(), links: new Map(), frames: [] });
    const states = new Map();
    let index = 0;
    for (const frame of frames) {
      while (isBefore(moments[index], frame)) this.frames[++index] = this.frames[index - 1];
      this.frames[index] = frame;
      this.read(frame, index, states);
    }
    // From here on it has nothing to show.
    this.endIndex = end === null ? Infinity : this.frames.length;
  }

  read(frame, index, states) {
    for (const [id, block, drawing, conducts, shown, props] of frame.states ?? []) {
      states.set(id, { id, block, drawing, conducts, shown, props });
    }
    for (const entry of frame.cells ?? []) {
      const [id, level, held, carried] = entry.slice(3);
      this.cells.add(keyOf(entry), index, { ...states.get(id), level, held, carried: states.get(carried) });
    }
    for (const entry of frame.things ?? []) this.things.add(`${keyOf(entry)} ${entry[3]}`, index, entry[4]);
    for (const entry of frame.causes ?? []) this.causes.add(keyOf(entry), index, entry[3]);
    for (const [id, previous, tick, x, y, z, block, text, rules] of frame.links ?? []) {
      this.links.set(id, { previous, tick, key: keyOf([x, y, z]), block, text, rules });
    }
  }

  cellAt(key, index) {
    return this.cells.entryAt(key, index)?.value ?? AIR;
  }
  changedAt(key, index) {
    return index > 0 && this.cells.entryAt(key, index)?.index === index;
  }
  frameAt(index) {
    return this.frames[Math.min(index, this.frames.length - 1)] ?? {};
  }
  thingsAt(key, index) {
    return Object.keys(THINGS)
      .map((kind) => ({ kind, text: this.things.entryAt(`${key} ${kind}`, index)?.value }))
      .filter((thing) => thing.text);
  }

  // The links that led to the last thing done at this key, oldest first.
  chainAt(key, index, most) {
    const chain = [];
    let link = this.links.get(this.causes.entryAt(key, index)?.value);
    for (; link && chain.length < most; link = this.links.get(link.previous)) chain.unshift(link);
    return chain;
  }
}

function momentsOf(tracks) {
  const byTime = new Map(tracks.flatMap((track) => track.frames).map((frame) => [`${frame.step} ${frame.tick}`, frame]));
  const moments = [...byTime.values()].sort((a, b) => a.step - b.step || a.tick - b.tick);
  return moments.length > 0 ? moments : [{ step: 0, tick: 0 }];
}

function stateText({ block, props, held }) {
  const list = Object.entries(props).map(([name, value]) => `${name}=${value}`).join(",");
  return block + (list ? `[${list}]` : "") + (held ? `, ${held}` : "");
}
