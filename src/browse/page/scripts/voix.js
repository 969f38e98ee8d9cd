// VOIX: <tool>, <context> and <resource>.

const MOST_SCHEMA = 16000;
const MOST_NESTING = 8;
const MOST_JSON_DEPTH = 32;
const PROP_TYPES = ["string", "number", "integer", "boolean"];

// What is wrong with a declaration, in words for its author.
class Flaw extends Error {}

function checkedName(name, what) {
  if (!name) throw new Flaw(`${what} is missing`);
  if (!/^[\p{L}\p{N}_][\p{L}\p{N}_.-]{0,63}$/u.test(name) || tidy(name) !== name)
    throw new Flaw(`${what} ${quote(name)} must be at most 64 letters, digits, "_", "-" or "."`);
  return name;
}

function propSchemaOf(element, depth) {
  if (tagOf(element) === "dict") return objectSchemaOf(element, depth + 1);
  if (tagOf(element) === "array") return { type: "array", items: itemSchemaOf(element, depth + 1) };
  const type = attribute(element, "type") ?? "string";
  if (!PROP_TYPES.includes(type))
    throw new Flaw(
      `${describe(element)} has the type ${quote(type)}; use ${PROP_TYPES.join(", ")}`,
    );
  if (element.querySelector("prop, array, dict") !== null)
    throw new Flaw(`${describe(element)} holds what follows it; close it with </prop>, not "/>"`);
  return { type };
}

const parametersOf = (parent) =>
  [...parent.children].filter((child) => matches(child, "prop, array, dict"));

function itemSchemaOf(array, depth) {
  const items = parametersOf(array);
  if (items.length !== 1 || depth > MOST_NESTING)
    throw new Flaw(`${describe(array)} must hold one <dict>, at most ${MOST_NESTING} levels deep`);
  return propSchemaOf(items[0], depth);
}

function objectSchemaOf(parent, depth) {
  if (depth > MOST_NESTING) throw new Flaw(`its parameters nest more than ${MOST_NESTING} deep`);
  const schema = { type: "object", properties: Object.create(null), required: [] };
  for (const child of parametersOf(parent)) {
    const name = checkedName(attribute(child, "name"), `the name of a <${tagOf(child)}>`);
    const inline = tagOf(child) === "prop" ? child.textContent : "";
    const description = brief(attribute(child, "description") ?? inline) || undefined;
    if (name in schema.properties) throw new Flaw(`it has two parameters named ${quote(name)}`);
    schema.properties[name] = { ...propSchemaOf(child, depth), description };
    if (flag(child, "required")) schema.required.push(name);
  }
  return schema;
}

// The browser cannot hand over a value of any depth.
function isTooDeep(value, levels = MOST_JSON_DEPTH) {
  if (typeof value !== "object" || value === null) return false;
  return levels === 0 || Object.values(value).some((inner) => isTooDeep(inner, levels - 1));
}

function parsedSchema(text) {
  let schema;
  try {
    schema = JSON.parse(text);
  } catch (error) {
    throw new Flaw(`its schema is not JSON: ${error.message}`);
  }
  if (schema?.constructor !== Object || (schema.type ?? "object") !== "object")
    throw new Flaw('its schema must be a JSON Schema of the type "object"');
  if (isTooDeep(schema)) throw new Flaw(`its schema nests more than ${MOST_JSON_DEPTH} deep`);
  return { type: "object", ...schema };
}

function argumentSchemaOf(tool) {
  const schema = objectSchemaOf(tool, 0);
  if (parametersOf(tool).length > 0) return schema;
  if (has(tool, "schema")) return parsedSchema(attribute(tool, "schema"));
  for (const each of attributeNames(tool).filter((name) => name.startsWith("param-"))) {
    const name = checkedName(each.slice("param-".length), "the parameter");
    schema.properties[name] = {
      type: "string",
      description: brief(attribute(tool, each)) || undefined,
    };
    schema.required.push(name);
  }
  return schema;
}

function toolOf(element) {
  const swallowed = element.querySelector(":not(prop, array, dict, prop *, script, template)");
  if (swallowed !== null)
    throw new Flaw(`it holds ${describe(swallowed)}; close it with </tool>, not "/>"`);
  const name = checkedName(attribute(element, "name"), "its name");
  const schema = argumentSchemaOf(element);
  if (JSON.stringify(schema).length > MOST_SCHEMA)
    throw new Flaw(`its schema is longer than ${MOST_SCHEMA} characters`);
  if (flag(element, "disabled")) return null;
  return {
    kind: "action",
    source: "voix",
    name,
    label: cut(clean(attribute(element, "description") ?? ""), 1000),
    schema,
    returns: flag(element, "return"),
    ...promisesOf(element, ""),
  };
}

// It is written for a model and is usually hidden, so all of its text counts.
function contextOf(element) {
  const passage = new Passage();
  walk(element, true, (node) => (isText(node) ? passage.add(node.data) : true));
  return {
    kind: "surface",
    source: "voix",
    name: checkedName(attribute(element, "name"), "its name"),
    label: brief(attribute(element, "description")),
    alert: isAlert(element),
    passage,
  };
}
