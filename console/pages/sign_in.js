import { signIn } from "../api.js";
import { form } from "../dialog.js";
import { el } from "../dom.js";
import { brand, field, name, notice } from "../parts.js";

/** @param {string | undefined} why What ended the last session. @param {() => Promise<void>} enter */
export function signInPage(why, enter) {
  const input = el("input", {
    name: "key",
    type: "password",
    required: true,
    autocomplete: "current-password",
  });
  const hint = "A reviewer's, an auditor's or an admin's key.";

  return el(
    "main",
    { class: "sign-in" },
    brand(),
    el(
      "section",
      { class: "card" },
      el("h1", {}, "Sign in"),
      why && notice("warn", why),
      form(
        ({ key = "" }) => signIn(key.trim()).then(enter),
        field("Key", input, hint),
        el("button", { class: "primary" }, "Sign in"),
      ),
    ),
    el(
      "p",
      { class: "muted" },
      "On the server, ",
      name("warrant console"),
      " prints a one-time link.",
    ),
  );
}
