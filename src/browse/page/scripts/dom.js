// The tree as it is shown: through open shadow roots, slots and same-origin frames.

const MOST_NODES = 100000;
const MOST_DEPTH = 400;
const UNREAD_TAGS = new Set(["script", "style", "noscript", "template", "head"]);

// A form's fields hide its members of the same name, even from an isolated world.
function member(type, name) {
  const { get, value } = Object.getOwnPropertyDescriptor(type.prototype, name);
  return (node, ...values) => (get ?? value).apply(node, values);
}

const attribute = member(Element, "getAttribute");
const attributeNames = member(Element, "getAttributeNames");
const boxOf = member(Element, "getBoundingClientRect");
const childNodesOf = member(Node, "childNodes");
const isRendered = member(Element, "checkVisibility");
const matches = member(Element, "matches");
const nodeTypeOf = member(Node, "nodeType");
const parentNodeOf = member(Node, "parentNode");
const shadowOf = member(Element, "shadowRoot");
const slotOf = member(Element, "assignedSlot");
const tagOf = member(Element, "localName");

const isElement = (node) => nodeTypeOf(node) === Node.ELEMENT_NODE;
const isText = (node) => nodeTypeOf(node) === Node.TEXT_NODE;
const has = (element, name) => attribute(element, name) !== null;

// Frameworks write a false flag as "false".
const flag = (element, name) => has(element, name) && attribute(element, name) !== "false";

// Every document and shadow root that has been walked through since this was last cleared.
const roots = new Set();

// Asking for a style is slow, and nothing changes in the course of one reading.
let memories = null;

function remembering(work) {
  memories = new Map();
  try {
    work();
  } finally {
    memories = null;
  }
}

function remembered(ask) {
  return (element) => {
    if (memories === null) return ask(element);
    if (!memories.has(ask)) memories.set(ask, new Map());
    const answers = memories.get(ask);
    if (!answers.has(element)) answers.set(element, ask(element));
    return answers.get(element);
  };
}

const styleOf = remembered((element) => getComputedStyle(element));
const displayOf = remembered((element) => styleOf(element).display);

function childrenOf(element) {
  const tag = tagOf(element);
  if (UNREAD_TAGS.has(tag)) return [];
  const inner = tag === "iframe" || tag === "frame" ? element.contentDocument : shadowOf(element);
  if (inner) roots.add(inner);
  if (inner || tag === "iframe") return inner?.childNodes ?? [];
  const assigned = tag === "slot" ? (element.assignedNodes?.() ?? []) : [];
  return assigned.length > 0 ? assigned : childNodesOf(element);
}

function parentOf(element) {
  const parent = slotOf(element) ?? parentNodeOf(element);
  if (parent === null || isElement(parent)) return parent;
  return parent.host ?? parent.defaultView?.frameElement ?? null;
}

function closest(element, test) {
  while (element !== null && !test(element)) element = parentOf(element);
  return element;
}

const liesIn = (element, outer) => closest(element, (each) => each === outer) !== null;

// Calls `visit(node, context)` on each element and text. What it returns is the context of the
// node's children, or null to pass over them. False if a limit cut the walk short.
function walk(start, context, visit) {
  let left = MOST_NODES;
  let whole = true;
  const descend = (node, outer, depth) => {
    if (!isElement(node)) return isText(node) && visit(node, outer);
    const inner = visit(node, outer);
    if (inner === null) return;
    const children = childrenOf(node);
    for (let i = 0; i < children.length; i++) {
      if (--left < 0 || depth === MOST_DEPTH) return (whole = false);
      descend(children[i], inner, depth + 1);
    }
  };
  descend(start, context, 0);
  return whole;
}

// Such as `<button id="save">`, for a page's author to find it by.
function describe(element) {
  const name = ["name", "id", "class"].find((each) => attribute(element, each));
  return `<${tagOf(element)}${name ? ` ${name}=${quote(attribute(element, name))}` : ""}>`;
}
