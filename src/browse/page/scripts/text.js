// The text that a person would see.

const MOST_LABEL = 200;
const MOST_TEXT = 8000;
const SHORTEST_SECRET = 4;
const UNSEEN = /[\p{Cc}\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
const SECRET_PARAMETER =
  /([?&](?:pass|[^=&#?]{0,40}(?:passw|passphrase|pwd)[^=&#?]{0,40})=)[^&#]+/gi;
const TEXTLESS_TAGS = new Set(["select", "textarea", "tool", "context", "resource", "title"]);

// What the password fields of this document hold. The reader keeps it up to date.
const secrets = new Set();

function tidy(text) {
  return text.toWellFormed().replace(/\s/g, " ").replace(UNSEEN, "").replace(/ +/g, " ").trim();
}

function withoutSecrets(text) {
  for (const secret of secrets) text = text.replaceAll(secret, "[password]");
  return text;
}

const clean = (text) => tidy(withoutSecrets(text));

// A form that is sent with GET puts its password in the URL.
const cleanUrl = (url) => url.replace(SECRET_PARAMETER, "$1[password]");

const cut = (text, most) =>
  text.length > most ? `${text.slice(0, most - 1).toWellFormed()}…` : text;
const brief = (text) => cut(clean(text ?? ""), MOST_LABEL);
const quote = (text) => JSON.stringify(cut(text.toWellFormed(), 60));

function slug(text) {
  const words = text.toLowerCase().match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  return [...words.slice(0, 6).join("-")].slice(0, 40).join("").replace(/-$/, "");
}

function isShown(element) {
  const boxed = closest(element, (each) => displayOf(each) !== "contents");
  return boxed !== null && isRendered(boxed) && styleOf(element).visibility === "visible";
}

function isOffScreen(element, style) {
  if (style.position === "static" && style.transform === "none" && !style.margin.includes("-"))
    return false;
  const box = boxOf(element);
  if (box.width === 0 && box.height === 0) return false;
  if (style.position === "fixed")
    return box.right <= 0 || box.bottom <= 0 || box.left >= innerWidth || box.top >= innerHeight;

  // What has only been scrolled away can be scrolled back.
  let [right, bottom] = [box.right, box.bottom];
  if (right > 0 && bottom > 0) return parseFloat(style.left) > 4 * innerWidth;
  for (let outer = parentOf(element); outer !== null; outer = parentOf(outer)) {
    right += Math.abs(outer.scrollLeft);
    bottom += Math.abs(outer.scrollTop);
  }
  return right <= 0 || bottom <= 0;
}

function isClippedAway(element, style) {
  if (/^rect\(([01]px,? ?){4}\)$/.test(style.clip)) return true;
  if (/^inset\((50|100)%\)$/.test(style.clipPath)) return true;
  if (style.overflow === "visible" || matches(element, "html, body")) return false;
  const box = boxOf(element);
  return style.display !== "contents" && (box.width <= 1 || box.height <= 1);
}

// It is laid out, but neither it nor anything in it can be seen.
const isConcealed = remembered((element) => {
  const style = styleOf(element);
  return (
    Number(style.opacity) < 0.05 || isOffScreen(element, style) || isClippedAway(element, style)
  );
});

// Null for a colour that is not given as sRGB.
function channelsOf(colour) {
  if (colour === "rgba(0, 0, 0, 0)") return { tones: [0, 0, 0], alpha: 0 };
  if (!colour.startsWith("rgb")) return null;
  const [red, green, blue, alpha = 1] = colour.match(/[\d.]+/g).map(Number);
  return { tones: [red, green, blue], alpha };
}

// The plain colour behind an element, or null if it cannot be told.
const backdropOf = remembered((element) => {
  if (element === null) return { tones: [255, 255, 255] };
  const style = styleOf(element);
  const colour = channelsOf(style.backgroundColor);
  if (colour === null || style.backgroundImage !== "none") return null;
  if (colour.alpha > 0) return colour.alpha === 1 ? colour : null;
  if (["absolute", "fixed"].includes(style.position) || style.colorScheme.includes("dark"))
    return null;
  return backdropOf(parentOf(element));
});

// Whether the text directly in an element can be read.
const isLegible = remembered((element) => {
  const style = styleOf(element);
  if (style.visibility !== "visible" || style.contentVisibility === "hidden") return false;
  if (parseFloat(style.fontSize) < 4 || parseFloat(style.textIndent) < -500) return false;
  if (matches(element, "details:not([open])")) return false;
  const ink = channelsOf(style.webkitTextFillColor);
  if (ink === null || style.backgroundClip === "text") return true;
  if (ink.alpha < 0.05) return false;
  return backdropOf(element)?.tones.some((tone, i) => Math.abs(tone - ink.tones[i]) > 8) ?? true;
});

const isLaidOut = remembered((element) => displayOf(element) === "contents" || isRendered(element));
const breaksLine = (element) => displayOf(element) !== "inline" || tagOf(element) === "br";

// Gathers text in pieces, one for each text node, so that a clock can be told from its neighbours.
class Passage {
  pieces = [];
  #raw = "";

  add(text) {
    if (this.#raw.length > 2 * MOST_TEXT) return;
    const spaced = text.replace(/\s+/g, " ");
    if (spaced !== " ") this.pieces.push(spaced);
    if (spaced !== " " || !this.#raw.endsWith(" ")) this.#raw += spaced;
  }

  get text() {
    return clean(this.#raw);
  }
}

// With `spoken`, it also has what is there for a screen reader alone.
function passageOf(root, { spoken = false } = {}) {
  const passage = new Passage();
  let block = null;
  walk(root, { block: root }, (node, outer) => {
    if (isText(node)) {
      if (node.data.trim() !== "" && !spoken && !isLegible(outer.element)) return null;
      if (outer.block !== block) passage.add(" ");
      block = outer.block;
      return passage.add(node.data);
    }
    if (node === root) return { element: node, block: node };
    if (TEXTLESS_TAGS.has(tagOf(node)) || !isLaidOut(node)) return null;
    if (!spoken && isConcealed(node)) return null;
    if (breaksLine(node)) passage.add(" ");
    const alternative = spoken && (attribute(node, "aria-label") ?? attribute(node, "alt"));
    if (alternative) passage.add(` ${alternative} `);
    return alternative ? null : { element: node, block: breaksLine(node) ? node : outer.block };
  });
  return passage;
}

const textOf = (element, options) => passageOf(element, options).text;
