// Acting on one element, and on no other.

const MOST_RETURNED = 16000;
const OPERABLE =
  "a[href], button, input, select, textarea, label, summary, iframe, [onclick], [role=button], " +
  "[role=link], [role=checkbox], [role=switch], [role=menuitem], [role=tab], " +
  "[data-agent-action], [data-agent-control], [data-agent-object]";
const FRACTIONS = [0.5, 0.25, 0.75, 0.06, 0.94, 0.01, 0.99];
const GUARDED_EVENTS = "pointerdown mousedown pointerup mouseup click keydown keypress keyup".split(
  " ",
);

// Why a gesture was not made. The page has had nothing.
class Refusal extends Error {}

// The page may move between aiming and the browser's input, so input for any other element is
// stopped before the page hears of it.
const guard = {
  targets: null,
  landed: false,
  strayed: false,

  arm(targets) {
    Object.assign(guard, { targets, landed: false, strayed: false });
    guard.listen(targets[0].ownerDocument.defaultView);
  },

  listen(view) {
    for (const type of GUARDED_EVENTS) view.addEventListener(type, guard.check, true);
  },

  check(event) {
    if (guard.targets === null || !event.isTrusted) return;
    const meant = event.composedPath().some((node) => guard.targets.includes(node));
    if (meant && (guard.landed || !guard.strayed)) {
      guard.landed = true;
      // What follows these is the element's own doing, such as a label's click on its field.
      if (event.type === "click" || event.type === "keydown") guard.targets = null;
      return;
    }
    guard.strayed = true;
    event.preventDefault();
    event.stopImmediatePropagation();
  },
};

function elementAt(x, y) {
  let root = document;
  let found = null;
  for (;;) {
    const hit = root?.elementFromPoint(x, y) ?? null;
    if (hit === null || hit === found) return found;
    found = hit;
    root = hit.contentDocument ?? shadowOf(hit);
    if (hit.contentDocument) [x, y] = [x - insetOf(hit).x, y - insetOf(hit).y];
  }
}

function insetOf(frame) {
  const box = boxOf(frame);
  const style = getComputedStyle(frame);
  return {
    x: box.left + frame.clientLeft + parseFloat(style.paddingLeft),
    y: box.top + frame.clientTop + parseFloat(style.paddingTop),
  };
}

// Points spread over the part of an element that is in view, in the top window's coordinates.
function* pointsOn(element) {
  const view = element.ownerDocument.defaultView;
  const offset = { x: 0, y: 0 };
  for (let frame = view.frameElement; frame; frame = frame.ownerDocument.defaultView.frameElement) {
    offset.x += insetOf(frame).x;
    offset.y += insetOf(frame).y;
  }
  for (const box of [...element.getClientRects()].slice(0, 4)) {
    const [left, top] = [Math.max(box.left, 0), Math.max(box.top, 0)];
    const width = Math.min(box.right, view.innerWidth) - left;
    const height = Math.min(box.bottom, view.innerHeight) - top;
    if (width <= 0 || height <= 0) continue;
    for (const down of FRACTIONS)
      for (const across of FRACTIONS)
        yield { x: offset.x + left + width * across, y: offset.y + top + height * down };
  }
}

// Gives {point} if a click there is the element's own, {} if its own buttons fill it, or {cover}.
function survey(targets) {
  /** @type {{point?: {x: number, y: number}, cover?: Element}} */
  let found = { cover: null };
  for (const target of targets) {
    for (const point of pointsOn(target)) {
      const hit = elementAt(point.x, point.y);
      const taker =
        hit && closest(hit, (each) => targets.includes(each) || matches(each, OPERABLE));
      if (targets.includes(taker)) return { point };
      if (hit !== null && liesIn(hit, target)) found = {};
      else if (found.cover === null) found = { cover: hit };
    }
  }
  return found;
}

const nextFrame = () =>
  new Promise((resolve) => {
    requestAnimationFrame(() => setTimeout(resolve));
    setTimeout(resolve, 200); // a window that is out of sight draws none
  });

async function aimAt(element) {
  const targets = [element, ...(element.labels ?? [])];
  let found = survey(targets);
  if (found.point === undefined) {
    targets
      .find(isShown)
      ?.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
    await nextFrame();
    found = element.isConnected ? survey(targets) : { cover: null };
  }
  if (found.cover === null) throw new Refusal("it cannot be seen");
  if (found.cover) throw new Refusal(`it is covered by ${describe(found.cover)}`);
  return { targets, point: found.point };
}

function focusOn(element) {
  element.focus({ preventScroll: true });
  return element.getRootNode().activeElement === element;
}

function announceValue(element) {
  element.dispatchEvent(new Event("input", { bubbles: true, composed: true }));
  element.dispatchEvent(new Event("change", { bubbles: true }));
}

function type(element, value, part) {
  const page = element.ownerDocument;
  if (!focusOn(element)) return;
  if (isEditor(element)) page.getSelection().selectAllChildren(element);
  else element.select();
  page.execCommand(value === "" ? "delete" : "insertText", false, value);

  // Leaving a field commits it, which would close its suggestions or do what Enter is there for.
  const stays =
    part.source === "inference" && (isSentByEnter(element) || roleOf(element) === "combobox");
  if (!stays) element.blur();
}

// Each plan has `holds(element)` if it gives a value, and `act()` unless the browser's input does it.
function planTick(element, value) {
  if (value !== "true" && value !== "false") throw new Refusal('it takes "true" or "false"');
  const holds = (now) => valueOf(now) === value;
  if (holds(element)) return { holds, act() {} };
  if (value === "false" && roleOf(element) === "radio")
    throw new Refusal("a radio button is cleared by choosing another");
  return { holds };
}

function planChoice(element, value, declared) {
  const options = [...element.options].filter((option) => !matches(option, ":disabled"));
  const by = (style) => options.find((option) => choiceOf(option, style) === value);
  const chosen = by(declared) ?? by(!declared);
  if (chosen === undefined) throw new Refusal(`it has no option ${quote(value)}`);
  return {
    holds: (now) => now.selectedOptions?.length === 1 && now.value === chosen.value,
    act() {
      element.selectedIndex = chosen.index;
      announceValue(element);
    },
  };
}

function planValue({ node, part }, value) {
  if (isTick(node)) return planTick(node, value);
  if (tagOf(node) === "select") return planChoice(node, value, part.source !== "inference");
  if (node.readOnly || node.type === "file") throw new Refusal("it cannot be typed in");
  const holds = (now) => (isEditor(now) ? now.innerText.replace(/\n$/, "") : now.value) === value;
  if (tagOf(node) !== "input" || TYPED_INPUTS.has(node.type))
    return { holds, act: () => type(node, value, part) };
  return {
    holds,
    act() {
      node.value = value;
      announceValue(node);
    },
  };
}

const strike = (_, value) => (typeof value === "string" ? withoutSecrets(value) : value);

function answerOf(detail) {
  try {
    const error = detail?.error && (detail.error.message ?? detail.error);
    const text = JSON.stringify(detail) ?? "null";
    const fits = text.length <= MOST_RETURNED && !isTooDeep(detail);
    return {
      value: fits ? JSON.parse(text, strike) : cut(clean(text), MOST_RETURNED),
      error: error ? brief(typeof error === "string" ? error : JSON.stringify(error)) : undefined,
    };
  } catch {
    return { error: "its answer is not JSON" };
  }
}

function planCall({ node, part }, detail) {
  const plan = {
    act() {
      const listener = (event) => event.target === node && (plan.answer ??= answerOf(event.detail));
      if (part.returns) node.addEventListener("return", listener, { signal: plan.done.signal });
      node.dispatchEvent(new CustomEvent("call", { detail, bubbles: true, composed: true }));
    },
    done: new AbortController(),
  };
  return plan;
}

// A click bubbles, and a warrant to open or tick something is none for an action around it.
function refuseIfInAction(targets) {
  for (const target of targets) {
    const outer = closest(target, (each) => has(each, "data-agent-action"));
    if (outer === null) continue;
    const name = quote(attribute(outer, "data-agent-action"));
    throw new Refusal(`a click on it would also press the action ${name}`);
  }
}

// On an ordinary page, a link or a checkbox in an action takes its own click. An item has none.
function refuseIfItemInAction({ node, part }) {
  if (part.source !== "inference" || part.kind !== "object" || part.navigates) return;
  const outer = latest.entries.find(
    (each) => each.part.kind === "action" && liesIn(node, each.node),
  );
  if (outer) throw new Refusal(`a click on it would press the action ${quote(outer.part.name)}`);
}

// Checks everything that can be checked without the page hearing of it.
async function planGesture(entry, value, values) {
  const { node, part } = entry;
  if (part.source === "voix") return planCall(entry, values);
  if (isDisabled(node)) throw new Refusal("it is disabled");
  if (!/^(https?|javascript|blob):/.test(part.destination ?? "http:"))
    throw new Refusal("it leads to something other than a web page");
  const plan = part.kind === "control" ? planValue(entry, value) : {};
  const { targets, point } = await aimAt(node);
  if (plan.act) return plan;
  if (part.kind !== "action") refuseIfInAction(targets);
  refuseIfItemInAction(entry);
  if (part.enters) return { targets: [node], enters: true };
  return point ? { ...plan, targets, point } : { ...plan, act: () => node.click() };
}
