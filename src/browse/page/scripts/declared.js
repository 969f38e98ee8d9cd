// The parts that a page declares, by data-agent-* attributes or in VOIX.

const MOST_EXPECT = 1000;
const KINDS = ["object", "action", "control", "surface"];
const KNOWN_ATTRIBUTES = [...KINDS, "risk", "expect", "readonly"].map(
  (name) => `data-agent-${name}`,
);

// What an element says of its own effects, in attributes that start with `prefix`.
function promisesOf(element, prefix) {
  const risk = attribute(element, `${prefix}risk`)?.trim().toLowerCase() ?? "low";
  const expect = attribute(element, `${prefix}expect`) ?? undefined;
  if (!["low", "medium", "high"].includes(risk))
    throw new Flaw(`its risk is ${quote(risk)}; use "high" or "low"`);
  if (expect?.length > MOST_EXPECT)
    throw new Flaw(`its postcondition is longer than ${MOST_EXPECT} characters`);
  return { risky: risk === "high", reads: flag(element, `${prefix}readonly`), expect };
}

function identityOf(declaration) {
  const [, name, id] = declaration.match(/^([^:]+):(.+)$/s) ?? [];
  if (id === undefined)
    throw new Flaw(
      `data-agent-object=${quote(declaration)} must be "type:id", such as "ticket:101"`,
    );
  if (!/^[^\s#*]{1,128}$/u.test(id) || tidy(id) !== id)
    throw new Flaw(
      `the object id ${quote(id)} must be at most 128 characters, with no space, "#" or "*"`,
    );
  return { name: checkedName(name, "the object type"), id };
}

function attributedPartOf(element, kind) {
  const declaration = attribute(element, `data-agent-${kind}`).trim();
  const identity =
    kind === "object"
      ? identityOf(declaration)
      : { name: checkedName(declaration, `the name in data-agent-${kind}`) };
  const promises = kind === "surface" ? {} : promisesOf(element, "data-agent-");
  const part = { kind, source: "attributes", ...identity, ...promises };
  if (kind === "control" && !isField(element) && !isTick(element))
    throw new Flaw("data-agent-control belongs on an input, a textarea, a select or a checkbox");
  if (!isShown(element)) return null;
  if (kind === "surface") return { ...part, ...surfaceFieldsOf(element) };
  const fields =
    kind === "control" ? controlFieldsOf(element, true) : { destination: destinationOf(element) };
  return { ...part, label: nameOf(element), state: stateOf(element), ...fields };
}

function surfaceFieldsOf(element) {
  return { label: givenNameOf(element), alert: isAlert(element), passage: passageOf(element) };
}

// An error banner has to be seen whether or not the page declared it.
function liveRegionOf(element) {
  if (!isLiveRegion(element) || !isShown(element)) return null;
  const fields = surfaceFieldsOf(element);
  const name = slug(fields.label) || (fields.alert ? "alert" : "status");
  return fields.passage.text ? { kind: "surface", source: "inference", name, ...fields } : null;
}

function declarationsOf(element, reading) {
  const names = attributeNames(element).filter((name) => name.startsWith("data-agent-"));
  const kinds = KINDS.filter((kind) => names.includes(`data-agent-${kind}`));
  /** @type {(() => any)[]} */
  const readers = kinds.map((kind) => () => attributedPartOf(element, kind));
  for (const name of names.filter((each) => !KNOWN_ATTRIBUTES.includes(each)))
    reading.flaw(`${describe(element)} has the unknown attribute ${name}, which was ignored`);
  if (tagOf(element) === "tool") readers.push(() => toolOf(element));
  if (matches(element, "context, resource")) readers.push(() => contextOf(element));
  return readers;
}

// False if the page has no valid declaration, shown or not.
function readDeclared(reading) {
  let declares = false;
  reading.walk({ owner: null }, (element, outer) => {
    if (!isElement(element)) return null;
    let { owner } = outer;
    let surfaced = false;
    for (const read of declarationsOf(element, reading)) {
      try {
        const part = reading.add(element, read(), owner);
        declares = true;
        surfaced ||= part?.kind === "surface";
        if (part?.kind === "object") owner = part;
      } catch (error) {
        if (!(error instanceof Flaw)) throw error;
        reading.flaw(`${describe(element)} was skipped: ${error.message}`);
      }
    }
    if (!surfaced) reading.add(element, liveRegionOf(element), owner);
    return { owner };
  });
  return declares;
}
