// The parts of a page that declares none, from its roles and names.

const ITEM_ROLES = new Set(["listitem", "row"]);
const REGION_ROLES = new Set(
  "main region article form search dialog navigation complementary banner contentinfo tabpanel".split(
    " ",
  ),
);
const PRESSED_ROLES = new Set(["button", "link", "menuitem", "option", "treeitem"]);

const classOf = (element) => attribute(element, "class")?.trim().split(/\s+/)[0];

// With no accessible name, the words that its author uses for it are the next best.
function tokenOf(element, label, role) {
  const hints = [
    label,
    attribute(element, "name"),
    attribute(element, "id"),
    classOf(element),
    role,
  ];
  return hints.map((hint) => slug(hint ?? "")).find(Boolean) ?? "unnamed";
}

// A link to "#" or to a script goes nowhere: it is a button.
function leadsSomewhere(element) {
  if (!matches(element, "a[href]") || attribute(element, "href").trim() === "#") return false;
  return !destinationOf(element)?.startsWith("javascript:");
}

// Enter sends what was typed, unless there is a button for that.
function isSentByEnter(element) {
  if (tagOf(element) !== "input" || !TYPED_INPUTS.has(element.type)) return false;
  const buttons = element.form ? element.getRootNode().querySelectorAll("button, input") : [];
  const submits = (each) => each.form === element.form && ["submit", "image"].includes(each.type);
  return ![...buttons].some((each) => submits(each) && isShown(each));
}

function operablePartsOf(element, role) {
  const control = isTick(element) || (isField(element) && !["button", "none"].includes(role));
  const moves = role === "tab" || (role !== "button" && leadsSomewhere(element));
  if (!control && !moves && !PRESSED_ROLES.has(role)) return [];

  const label = nameOf(element);
  const name = tokenOf(element, label, role);
  const shared = { source: "inference", label, state: stateOf(element) };
  const destination =
    leadsSomewhere(element) || tagOf(element) !== "a" ? destinationOf(element) : undefined;
  if (!control && moves) {
    const type = role === "tab" ? "tab" : "link";
    return [{ ...shared, kind: "object", name: type, id: name, navigates: true, destination }];
  }
  if (!control) return [{ ...shared, kind: "action", name, destination }];

  /** @type {object[]} */
  const parts = [{ ...shared, kind: "control", name, ...controlFieldsOf(element, false) }];
  if (isSentByEnter(element)) {
    const enter = {
      name: `submit-${name}`,
      label: `Press Enter in ${label || name}`,
      enters: true,
    };
    parts.push({ ...shared, kind: "action", ...enter, destination });
  }
  return parts;
}

// A styled checkbox is often transparent, or hidden behind a label that stands in for it.
function isOffered(element) {
  const style = styleOf(element);
  const visible = isLaidOut(element) && style.visibility === "visible";
  if (!isNativeTick(element)) return visible && !isConcealed(element);
  return (visible && !isOffScreen(element, style)) || [...element.labels].some(isShown);
}

// An item that is only a link or a button adds nothing to it.
function itemOf(element, role) {
  const label = givenNameOf(element) || brief(textOf(element));
  const operable = element.querySelectorAll("a[href], button, [role=tab], [role=menuitem]");
  if (label === "" || (operable.length === 1 && brief(textOf(operable[0])) === label)) return null;
  const name = role === "row" ? "row" : "item";
  const id = slug(label) || name;
  return { kind: "object", source: "inference", name, id, label, state: stateOf(element) };
}

// Running text goes to the surface of the heading before it, or else of the region around it.
class Section {
  #part = null;
  #block = null;

  constructor(element, label, otherwise) {
    this.open(element, label, otherwise);
  }

  open(element, label, otherwise) {
    this.element = element;
    this.label = label;
    this.name = slug(label) || otherwise;
    this.#part = null;
  }

  add(text, block, reading) {
    if (this.#part === null && clean(text) === "") return;
    const { element, name, label } = this;
    const surface = { kind: "surface", source: "inference", name, label };
    this.#part ??= reading.add(element, { ...surface, passage: new Passage() }, null);
    if (block !== this.#block) this.#part.passage.add(" ");
    this.#block = block;
    this.#part.passage.add(text);
  }
}

function inferElement(element, outer, reading) {
  const role = roleOf(element);
  if (attribute(element, "aria-hidden") === "true") return null;
  if (!isLaidOut(element) && !isNativeTick(element)) return null;

  const operable = operablePartsOf(element, role);
  if (operable.length > 0 && isOffered(element))
    operable.forEach((part) => reading.add(element, part, outer.owner));
  const live = reading.add(element, liveRegionOf(element), outer.owner);
  if (isField(element) || TEXTLESS_TAGS.has(tagOf(element)) || isConcealed(element)) return null;

  const inner = { ...outer, element };
  if (breaksLine(element)) inner.block = element;
  if (tagOf(element) === "br") outer.section.add(" ", element, reading);
  if (live !== null || operable[0]?.kind === "action") inner.told = true;
  if (ITEM_ROLES.has(role))
    inner.owner = reading.add(element, itemOf(element, role), outer.owner) ?? outer.owner;
  if (REGION_ROLES.has(role)) inner.section = new Section(element, givenNameOf(element), role);
  if (role === "heading" && !inner.told && inner.owner === null)
    inner.section.open(element, brief(textOf(element)), "heading");
  return inner;
}

function readInferred(reading) {
  const section = new Section(document.documentElement, "", "page");
  reading.walk({ section, owner: null, told: false }, (node, outer) => {
    if (isElement(node)) return inferElement(node, outer, reading);
    if (!outer.told && (node.data.trim() === "" || isLegible(outer.element)))
      outer.section.add(node.data, outer.block, reading);
    return null;
  });
}
