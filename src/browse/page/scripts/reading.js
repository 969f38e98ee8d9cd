// One reading of the document, and the numbers by which its elements are known outside.

const MOST_PARTS = 2000;
const MOST_FLAWS = 50;
const MOST_CHARACTERS = 1000000;

const numbers = new WeakMap();
let lastNumber = 0;

// An element that is two kinds of part has a number for each.
function numberOf(element, kind) {
  if (!numbers.has(element)) numbers.set(element, {});
  return (numbers.get(element)[kind] ??= ++lastNumber);
}

function learnSecrets() {
  for (const root of [document, ...roots])
    for (const field of root.querySelectorAll("input"))
      if (isSecret(field) && field.value.length >= SHORTEST_SECRET) secrets.add(field.value);
}

class Reading {
  url = cleanUrl(location.href);
  entries = []; // each is {node, part, pieces}
  #flaws = new Set();

  constructor() {
    secrets.clear();
    learnSecrets();
    const known = secrets.size;
    roots.clear();
    this.#gather();
    learnSecrets();
    if (secrets.size > known) this.#gather(); // a frame or a shadow root that is new held one
    this.#finish();
  }

  #gather() {
    this.entries = [];
    remembering(() => {
      if (document.documentElement === null || readDeclared(this)) return;
      this.entries = [];
      readInferred(this);
    });
  }

  #finish() {
    let characters = 0;
    for (const entry of this.entries) {
      const { part } = entry;
      entry.pieces = part.passage?.pieces;
      part.text = part.passage?.text ?? part.text;
      delete part.passage;
      if (part.text?.length > MOST_TEXT) {
        this.flaw(`the text of ${part.kind}:${part.name} was cut to ${MOST_TEXT} characters`);
        part.text = cut(part.text, MOST_TEXT);
      }
    }
    const fits = ({ part }) => (characters += JSON.stringify(part).length) <= MOST_CHARACTERS;
    this.entries = this.entries.filter(fits);
    if (characters > MOST_CHARACTERS)
      this.flaw(
        `the page's parts hold more than ${MOST_CHARACTERS} characters; the rest were left out`,
      );
  }

  walk(context, visit) {
    if (!walk(document.documentElement, context, visit))
      this.flaw(
        `the page has over ${MOST_NODES} nodes or ${MOST_DEPTH} levels; the rest was not read`,
      );
  }

  // Gives the part back. It may be null, and then nothing is added.
  add(node, part, owner) {
    if (part === null) return null;
    Object.assign(part, { element: numberOf(node, part.kind), owner: owner?.element });
    if (this.entries.length < MOST_PARTS) this.entries.push({ node, part, owner });
    else this.flaw(`the page has more than ${MOST_PARTS} parts; the rest were left out`);
    return part;
  }

  flaw(text) {
    this.#flaws.add(this.#flaws.size < MOST_FLAWS ? text : "there are more flaws than these");
  }

  find(element) {
    return this.entries.find((entry) => entry.part.element === element);
  }

  report() {
    const parts = this.entries.map((entry) => entry.part);
    return {
      url: this.url,
      origin: location.origin,
      title: brief(document.title),
      parts,
      flaws: [...this.#flaws],
    };
  }
}
