// Which parts changed by themselves. causes.js says whose turn it is, and the page is read at each
// change of turn, so that a change belongs to whoever was running when it was made.

const MOST_READING_TIME = 2500;
const FEWEST_READINGS = 6;
const UNOBSERVED_CHANGES = ["beforetoggle", "load"]; // of a popover, and of a frame

const signal = (name, detail) =>
  performance.dispatchEvent(new CustomEvent(`warrant:${name}`, { detail }));
const refOf = (part) => (part ? `${part.kind}:${part.name}:${part.id}` : "");
const shapeOf = (entry, piece) => `${refOf(entry.part)} ${piece.replace(/\d+/g, "0")}`;

function contentOf({ part, owner }) {
  return JSON.stringify([refOf(part), refOf(owner), part.label, part.text, part.state]);
}

// The items that one list has more often than the other.
function unshared(left, right, keyOf = (item) => item) {
  const counts = new Map();
  for (const item of left) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) + 1);
  for (const item of right) counts.set(keyOf(item), (counts.get(keyOf(item)) ?? 0) - 1);
  return [...left, ...right].filter((item) => counts.get(keyOf(item)) !== 0);
}

const piecesOf = (reading) =>
  reading.entries.flatMap((entry) => (entry.pieces ?? []).map((piece) => ({ entry, piece })));

function changedPieces(before, after) {
  return unshared(
    piecesOf(before),
    piecesOf(after),
    ({ entry, piece }) => `${refOf(entry.part)} ${piece}`,
  );
}

// What was seen to change. A part is known again by its element or, once replaced, by its content.
class Noise {
  marks = new Set();

  learn(before, after) {
    if (before.url !== after.url) this.marks.add("url");
    for (const entry of unshared(before.entries, after.entries, contentOf))
      this.marks.add(entry.part.element).add(contentOf(entry));
    for (const { entry, piece } of changedPieces(before, after))
      this.marks.add(shapeOf(entry, piece));
  }

  covers(entry) {
    return this.marks.has(entry.part.element) || this.marks.has(contentOf(entry));
  }
}

// Tells cheaply whether the page may differ from a reading.
class Watch {
  mutations = 0;
  #count = () => this.mutations++;
  #observer = new MutationObserver(this.#count);
  #done = new AbortController();
  #reading;
  #mark;

  #fingerprint() {
    this.mutations += this.#observer.takeRecords().length;
    const controls = this.#reading.entries.filter(({ part }) => part.kind === "control");
    return JSON.stringify([
      this.mutations,
      location.href,
      controls.map(({ node }) => [node.value, node.checked]),
    ]);
  }

  from(reading) {
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    for (const root of [document, ...roots]) {
      this.#observer.observe(root, everything);
      for (const type of UNOBSERVED_CHANGES)
        root.addEventListener(type, this.#count, { capture: true, signal: this.#done.signal });
    }
    this.#reading = reading;
    this.#mark = this.#fingerprint();
  }

  get stale() {
    return this.#fingerprint() !== this.#mark;
  }

  stop() {
    this.#observer.disconnect();
    this.#done.abort();
  }
}

const animations = () => [document, ...roots].flatMap((root) => root.getAnimations());

const busyElements = () =>
  [document, ...roots].flatMap((root) => [...root.querySelectorAll("[aria-busy=true]")]);

// Sorts the changes made during one step.
class Attribution {
  #noise = { unprompted: new Noise(), timer: new Noise() };
  #foreign = new Set(animations());
  #own = new Set();
  #busy = busyElements().length;
  #spent = 0;
  #readings = 0;
  #baseline;
  #touched = false;
  #last;
  turn = "unprompted";
  watch = new Watch();

  constructor(baseline) {
    this.#baseline = baseline;
    this.#last = baseline;
    this.#read();
  }

  #read() {
    const started = performance.now();
    this.#touched = this.touched;
    const reading = new Reading();
    this.#noise[this.turn]?.learn(this.#last, reading);
    this.#last = reading;
    this.watch.from(reading);
    this.#readings++;
    this.#spent += performance.now() - started;
  }

  get #exhausted() {
    return this.#spent > MOST_READING_TIME && this.#readings >= FEWEST_READINGS;
  }

  // Once reading has taken too long, whatever follows is in doubt and so counts as unprompted.
  pass(turn) {
    if (turn === this.turn || this.#exhausted) return;
    this.#sortAnimations();
    if (this.watch.stale) this.#read();
    this.turn = this.#exhausted ? "unprompted" : turn;
  }

  // An animation belongs to the turn in which it is first seen.
  #sortAnimations() {
    const seen = this.turn === "unprompted" ? this.#foreign : this.#own;
    for (const each of animations())
      if (!this.#foreign.has(each) && !this.#own.has(each)) seen.add(each);
  }

  // Those that the step started and that end soon, such as a message fading in.
  isAnimating(horizon) {
    const ends = (each) => each.effect?.getComputedTiming().endTime <= horizon;
    this.#sortAnimations();
    return [...this.#own].some((each) => each.playState === "running" && ends(each));
  }

  // Whether the page says that it is still at work.
  get busy() {
    return busyElements().length > this.#busy;
  }

  // A style sheet can blink a part in and out of sight with no script at all.
  #blinking() {
    const hides = (frame) =>
      ["opacity", "visibility", "color", "transform", "left"].some((name) => name in frame);
    const targets = [...this.#foreign]
      .filter((each) => each.effect?.target && each.effect.getKeyframes().some(hides))
      .map((each) => each.effect.target);
    return (entry, piece) =>
      targets.some((target) =>
        piece
          ? target.textContent.replace(/\s+/g, " ").includes(piece.trim())
          : liesIn(entry.node, target),
      );
  }

  // The last reading, and the elements whose differences from the baseline do not count.
  conclude(endless) {
    this.#read();
    this.watch.stop();
    const noise = this.#noise.unprompted;
    if (endless) this.#noise.timer.marks.forEach((mark) => noise.marks.add(mark));

    const [before, after] = [this.#baseline, this.#last];
    const blinks = this.#blinking();
    const isNoise = ({ entry, piece }) =>
      noise.marks.has(shapeOf(entry, piece)) || blinks(entry, piece);
    const pieces = changedPieces(before, after);
    const touched = new Set(pieces.map(({ entry }) => refOf(entry.part)));
    const earned = new Set(
      pieces.filter((each) => !isNoise(each)).map(({ entry }) => refOf(entry.part)),
    );
    const lasting = new Set(before.entries.map(({ part }) => part.element)).intersection(
      new Set(after.entries.map(({ part }) => part.element)),
    );
    const isRestless = (entry) => {
      const ref = refOf(entry.part);
      if (!this.#touched || (touched.has(ref) && !earned.has(ref))) return true;
      if (earned.has(ref) && after.entries.filter(({ part }) => refOf(part) === ref).length <= 1)
        return false;
      return noise.covers(entry) || (!lasting.has(entry.part.element) && blinks(entry));
    };
    const restless = [...before.entries, ...after.entries].filter(isRestless);
    return {
      reading: after,
      restless: restless.map(({ part }) => part.element),
      wanders: noise.marks.has("url"),
    };
  }

  get noise() {
    return this.#noise.unprompted;
  }

  get reading() {
    return this.#last;
  }

  // Whether the step has done anything to the page. A style for focus can show things without that.
  get touched() {
    return this.#touched || (this.turn !== "unprompted" && this.watch.stale);
  }
}
