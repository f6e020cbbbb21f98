// Buttons, fields and the empty, loading and error states.

import { h } from "./dom.js";
import { icon } from "./icons.js";
import { t } from "./words.js";

/** `kind` is a run of classes, such as ".primary.large". */
export function button(label, onclick, { icon: name, kind = "", ...attributes } = {}) {
  const content = [name && icon(name), h("span", null, label)];
  return h(`button.button${kind}`, { type: "button", onclick, ...attributes }, content);
}

export function iconButton(name, label, onclick, attributes = {}) {
  const named = { type: "button", onclick, "aria-label": label, title: label, ...attributes };
  return h("button.icon-button", named, icon(name));
}

export const field = (label, input, hint) =>
  h("label.field", null, h("span", null, label), input, hint && h("small", null, hint));

/** Enter starts a line, so Ctrl+Enter sends its form. */
export function textArea(text, attributes) {
  const onkeydown = ({ key, ctrlKey, metaKey }) =>
    key === "Enter" && (ctrlKey || metaKey) && area.form.requestSubmit();
  const area = h("textarea", { rows: 5, dir: "auto", onkeydown, ...attributes }, text);
  area.setSelectionRange(text.length, text.length);
  return area;
}

/** A radio button that looks like its content. */
export const choice = (kind, attributes, ...content) =>
  h(`label.choice${kind}`, null, h("input", { type: "radio", ...attributes }), content);

export const spinner = () => h("span.spinner", { "aria-hidden": "true" });

export const loadingState = () =>
  h(".state", { role: "status" }, spinner(), h("p", null, t("loading")));

export const emptyState = (picture, title, text, ...actions) =>
  h(".state", null, picture, h("h2", null, title), h("p", null, text), h(".row", null, actions));

export function errorState(error, ...actions) {
  const state = emptyState(icon("alert"), t("error.title"), explain(error), actions);
  state.setAttribute("role", "alert");
  return state;
}

/** A small open book, drawn in CSS. */
export const bookDrawing = () =>
  h(".book-drawing", { "aria-hidden": "true" }, [h("i"), h("i"), h("i")]);

export function explain(error) {
  return error.status === 0 ? t("error.unreachable") : error.message;
}

/** Marks a button as busy for as long as `work` takes. It keeps the focus, unlike a disabled one. */
export async function whileBusy(element, work) {
  if (element.ariaBusy === "true") return;
  element.ariaBusy = "true";
  try {
    return await work();
  } finally {
    element.ariaBusy = null;
  }
}
