// An element's role, name, value and state, after HTML-AAM and Accessible Name Computation.

const TAG_ROLES = new Map(
  Object.entries({
    article: "article",
    aside: "complementary",
    button: "button",
    dialog: "dialog",
    footer: "contentinfo",
    form: "form",
    h1: "heading",
    h2: "heading",
    h3: "heading",
    h4: "heading",
    h5: "heading",
    h6: "heading",
    header: "banner",
    li: "listitem",
    main: "main",
    nav: "navigation",
    output: "status",
    section: "region",
    select: "combobox",
    summary: "button",
    textarea: "textbox",
    tr: "row",
  }),
);
const INPUT_ROLES = new Map(
  Object.entries({
    button: "button",
    checkbox: "checkbox",
    file: "none",
    hidden: "none",
    image: "button",
    radio: "radio",
    reset: "button",
    submit: "button",
  }),
);
const TICK_ROLES = new Set(["checkbox", "radio", "switch", "menuitemcheckbox", "menuitemradio"]);
const FIELD_TAGS = new Set(["input", "textarea", "select"]);
const TYPED_INPUTS = new Set(["text", "search", "email", "url", "tel", "password", "number"]);
const FLAGGED_STATES = ["selected", "expanded", "pressed", "current", "invalid", "busy"];

// A field stays secret after a "show password" button has changed its type.
const secretFields = new WeakSet();

const isEditor = (element) => has(element, "contenteditable") && element.isContentEditable === true;
const isField = (element) => FIELD_TAGS.has(tagOf(element)) || isEditor(element);
const isNativeTick = (element) => matches(element, "input[type=checkbox], input[type=radio]");
const isTick = (element) => isNativeTick(element) || TICK_ROLES.has(roleOf(element));

const roleOf = remembered((element) => {
  const stated = attribute(element, "role")?.trim().split(/\s+/)[0].toLowerCase();
  const tag = tagOf(element);
  if (stated) return stated;
  if (tag === "input") return INPUT_ROLES.get(element.type) ?? "textbox";
  if (tag === "a" && has(element, "href")) return "link";
  return isEditor(element) ? "textbox" : (TAG_ROLES.get(tag) ?? "generic");
});

function isSecret(element) {
  if (matches(element, "input[type=password], input[autocomplete*=password]"))
    secretFields.add(element);
  return secretFields.has(element);
}

const isBarred = remembered((element) => {
  if (element === null) return false;
  return (
    has(element, "inert") ||
    attribute(element, "aria-disabled") === "true" ||
    isBarred(parentOf(element))
  );
});

const isDisabled = (element) => matches(element, ":disabled") || isBarred(element);

// The name that its author gave it, apart from its content.
function givenNameOf(element) {
  const labels = (attribute(element, "aria-labelledby") ?? "")
    .split(/\s+/)
    .map((id) => id && element.getRootNode().getElementById(id))
    .filter(Boolean);
  const named = labels.map((label) => textOf(label, { spoken: true })).join(" ");
  return brief(named) || brief(attribute(element, "aria-label"));
}

function contentNameOf(element) {
  if (matches(element, "input[type=button], input[type=submit], input[type=reset]"))
    return element.value || element.type;
  const sources = isField(element) ? [...(element.labels ?? [])] : [element];
  const read = (options) => sources.map((source) => textOf(source, options)).join(" ");
  return read().trim() || read({ spoken: true });
}

function nameOf(element) {
  const hint = ["alt", "title", "placeholder"].find((name) => attribute(element, name));
  return (
    givenNameOf(element) || brief(contentNameOf(element)) || brief(hint && attribute(element, hint))
  );
}

function stateOf(element) {
  const states = FLAGGED_STATES.filter((state) => flag(element, `aria-${state}`));
  if (matches(element, "details[open] > summary")) states.push("expanded");
  if (matches(element, "input[readonly], textarea[readonly]")) states.push("readonly");
  if (isDisabled(element)) states.push("disabled");
  return states.join(" ") || undefined;
}

// A page that declares a list means its values. Any other is read as a person reads it.
const choiceOf = (option, declared) => brief(declared ? option.value : option.label);

function valueOf(element, declared) {
  if (isNativeTick(element)) return String(element.checked);
  if (isTick(element)) return String(attribute(element, "aria-checked") === "true");
  if (isSecret(element)) return element.value === "" ? "" : "(filled)";
  if (tagOf(element) === "select")
    return [...element.selectedOptions].map((option) => choiceOf(option, declared)).join(", ");
  if (isEditor(element)) return textOf(element);
  return isField(element) ? clean(element.value) : undefined;
}

function valueSchemaOf(element, declared) {
  if (isTick(element)) return { type: "boolean" };
  if (matches(element, "input[type=number], input[type=range]")) return { type: "number" };
  if (tagOf(element) !== "select") return { type: "string" };
  const options = [...element.options].filter((option) => !matches(option, ":disabled"));
  if (options.length > 300) return { type: "string" };
  return { type: "string", enum: [...new Set(options.map((each) => choiceOf(each, declared)))] };
}

function controlFieldsOf(element, declared) {
  return {
    text: valueOf(element, declared),
    secret: isSecret(element),
    schema: valueSchemaOf(element, declared),
  };
}

function destinationOf(element) {
  const base = element.baseURI;
  if (matches(element, "a[href]")) return URL.parse(attribute(element, "href"), base)?.href;
  const sends = matches(element, "button, input") && !["button", "reset"].includes(element.type);
  if (!sends || element.form === null) return undefined;
  const action = attribute(element, "formaction") ?? attribute(element.form, "action");
  return action ? URL.parse(action, base)?.href : undefined;
}

function isAlert(element) {
  return (
    ["alert", "alertdialog"].includes(roleOf(element)) || matches(element, "[aria-live=assertive]")
  );
}

function isLiveRegion(element) {
  const announces = ["status", "log"].includes(roleOf(element));
  return announces || isAlert(element) || matches(element, "[aria-live=polite]");
}
