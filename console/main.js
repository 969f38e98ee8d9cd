// Signs in, draws the frame, and shows the page that the address names.
import { get, hasSession, Problem, signIn, signOut } from "./api.js";
import { messageOf, toasts } from "./dialog.js";
import { el, replace, svg } from "./dom.js";
import { PAGES } from "./pages.js";
import { signInPage } from "./pages/sign_in.js";
import { brand, button, generatedNotice, heading, notice } from "./parts.js";

/** @typedef {import("./types.js").Identity} Identity */

/** @type {Identity | undefined} */
let identity;
let leaving = new AbortController();

const main = el("main");
const navigation = el("nav", { "aria-label": "Pages" });
const connection = el("div", { role: "alert" });

/** @param {string} operation */
const may = (operation) => identity?.operations.includes(operation) ?? false;

/** @param {unknown} error */
const isSignedOut = (error) => error instanceof Problem && error.status === 401;

/** "#/ledger/d_7?actor=a" as its parts. */
function address() {
  const [path = "", query] = location.hash.replace(/^#\/?/, "").split("?");
  const [name = "", id = ""] = path.split("/");
  return { name, id, query: Object.fromEntries(new URLSearchParams(query)) };
}

/** @param {string} [why] */
function showSignIn(why) {
  identity = undefined;
  leaving.abort();
  document.title = "Sign in · warrant";
  replace(document.body, signInPage(why, route));
}

/** @param {Identity} who */
function showFrame({ name, role, tenant }) {
  const leave = () =>
    signOut().then(
      () => showSignIn(),
      () => showSignIn(),
    );
  const account = el(
    "div",
    { class: "account" },
    el("div", {}, el("strong", {}, name ?? "Operator"), el("small", {}, role, " · ", tenant)),
    button("Sign out", leave),
  );
  const side = el("header", { class: "side" }, brand(), navigation, account);

  replace(document.body, el("div", { class: "frame" }, side, main), toasts);
}

/** @param {(typeof PAGES)[0]} current */
function showNavigation(current) {
  const link = (/** @type {typeof current} */ page) =>
    el(
      "a",
      { href: `#/${page.name}`, "aria-current": page === current && "page" },
      svg("svg", { viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: page.icon })),
      page.title,
    );
  replace(navigation, PAGES.filter((page) => may(page.needs)).map(link));
}

/**
 * Runs `task` again and again, while its page is shown and the tab is in view.
 * @param {AbortSignal} signal @param {number} seconds @param {() => Promise<unknown>} task
 */
async function repeat(signal, seconds, task) {
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, seconds * 1000));
    if (signal.aborted) return;
    if (document.hidden) continue;
    try {
      await task();
      connection.replaceChildren();
    } catch (error) {
      if (signal.aborted) return;
      if (isSignedOut(error)) return showSignIn(messageOf(error));
      replace(connection, notice("bad", `${messageOf(error)}. This page may be out of date.`));
    }
  }
}

/** @param {Identity} who @param {boolean} isNew False when a page is drawn again in place. */
async function showPage(who, isNew) {
  const { name, id, query } = address();
  const page = PAGES.find((page) => page.name === name) ?? PAGES[0];

  leaving.abort();
  leaving = new AbortController();
  showNavigation(page);
  document.title = `${page.title} · warrant`;

  const signal = leaving.signal;
  const every = repeat.bind(null, signal);
  const reload = async () => (signal.aborted ? undefined : showPage(who, false));
  const content = await page.show({ who, may, id, query, signal, every, reload }).catch((error) => {
    if (isSignedOut(error)) showSignIn(messageOf(error));
    return [heading(page.title, "This page cannot be shown."), notice("bad", messageOf(error))];
  });

  if (signal.aborted) return;
  connection.replaceChildren();
  replace(main, connection, generatedNotice(who), content);
  if (isNew) {
    scrollTo(0, 0);
    main.querySelector("h1")?.focus();
  }
}

async function route() {
  const { name, id } = address();

  try {
    if (name === "sign-in") {
      history.replaceState(null, "", "#/");
      identity = undefined;
      await signIn(id).catch((error) => get("identity").catch(() => Promise.reject(error)));
    }
    if (!hasSession()) return showSignIn();
    if (identity === undefined) {
      identity = /** @type {Identity} */ (await get("identity"));
      showFrame(identity);
    }
  } catch (error) {
    return showSignIn(messageOf(error));
  }
  await showPage(identity, true);
}

addEventListener("hashchange", route);
route();
