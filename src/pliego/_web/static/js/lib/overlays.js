// Dialogs, menus and toasts, on the browser's own dialog and popover elements.

import { button, explain, field, iconButton, whileBusy } from "./controls.js";
import { clamp, fill, h, setStyle } from "./dom.js";
import { t } from "./words.js";

const TOAST_MS = 6000;

/** Shows a modal dialog, which removes itself when closed or when the user navigates away. */
export function showModal(dialog) {
  const close = () => dialog.close();
  addEventListener("popstate", close);
  dialog.addEventListener("close", () => {
    removeEventListener("popstate", close);
    dialog.remove();
  });
  dialog.addEventListener("mousedown", (event) => {
    if (event.target !== dialog) return;
    // The first half of a double-click may be what opened it.
    if (event.detail > 1) event.preventDefault();
    else close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function openDialog(title, content, kind = "") {
  const close = iconButton("close", t("close"), () => dialog.close());
  const header = h(".dialog-head", null, h("h2", null, title), close);
  const body = h(".dialog-body", null, header, content);
  const dialog = h(`dialog.sheet${kind}`, { "aria-label": title }, body);
  return showModal(dialog);
}

/** A dialog around a form. If `submit` fails the dialog stays, with the cause and what was typed. */
export function openForm(title, fields, { action, submit, kind = ".primary", dialogKind }) {
  const problem = h("p.problem", { role: "alert" });
  const confirm = button(action, null, { kind, type: "submit" });
  const onsubmit = (event) => {
    event.preventDefault();
    whileBusy(confirm, async () => {
      try {
        await submit(Object.fromEntries(new FormData(form)));
        dialog.close();
      } catch (error) {
        fill(problem, explain(error));
      }
    });
  };
  const cancel = button(t("cancel"), () => dialog.close());
  const form = h("form.stack", { onsubmit }, fields, problem, h(".row.end", null, cancel, confirm));
  const dialog = openDialog(title, form, dialogKind);
  return dialog;
}

/** Asks for one line of text. */
export function askText(title, label, { action = t("save"), submit, options, ...attributes }) {
  const list =
    options &&
    h(
      "datalist",
      { id: "options" },
      options.map((value) => h("option", { value })),
    );
  const defaults = { name: "text", autofocus: true, autocomplete: "off", list: list?.id };
  const input = h("input", { ...defaults, ...attributes });
  openForm(title, [field(label, input), list], { action, submit: ({ text }) => submit(text) });
  input.select();
}

export function confirmRemoval(title, text, action, submit) {
  openForm(title, h("p", null, text), { action, submit, kind: ".danger" });
}

/** A button that opens a menu. `items()` gives `{ label, icon, run, disabled }` for each entry. */
export function menuButton(label, items, attributes) {
  const open = ({ currentTarget: anchor }) => {
    const entries = items()
      .filter(Boolean)
      .map(({ label, run, ...rest }) => {
        const onclick = () => {
          menu.hidePopover();
          run();
        };
        return button(label, onclick, { role: "menuitem", ...rest });
      });
    const menu = h(
      ".menu",
      { popover: "auto", role: "menu", "aria-label": label, onkeydown: moveInMenu },
      entries,
    );
    menu.addEventListener("toggle", (event) => event.newState === "closed" && menu.remove());
    anchor.after(menu);
    menu.showPopover();
    placeBeside(menu, anchor.getBoundingClientRect());
    menu.querySelector(":enabled").focus();
  };
  return iconButton("more", label, open, { "aria-haspopup": "menu", ...attributes });
}

function placeBeside(menu, anchor) {
  const { offsetWidth: width, offsetHeight: height } = menu;
  const fitsBelow = anchor.bottom + height + 12 < innerHeight;
  setStyle(menu, {
    left: `${clamp(anchor.right - width, 8, innerWidth - width - 8)}px`,
    top: `${fitsBelow ? anchor.bottom + 4 : Math.max(8, anchor.top - height - 4)}px`,
  });
}

function moveInMenu(event) {
  if (event.key === "Escape") event.stopPropagation();
  if (event.key === "Tab") event.currentTarget.hidePopover();
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step) return;
  event.preventDefault();
  const entries = [...event.currentTarget.querySelectorAll(":enabled")];
  entries.at((entries.indexOf(event.target) + step) % entries.length).focus();
}

/**
 * One short message at a time, with an optional `{ label, run }`. It goes by itself unless it is an
 * error, and early if `signal` aborts.
 */
export function toast(message, { action, signal, isError = false } = {}) {
  const region = document.getElementById("toasts");
  const dismiss = () => element.remove();
  const act = () => {
    dismiss();
    action.run();
  };
  const controls = [action && button(action.label, act), iconButton("close", t("close"), dismiss)];
  const element = h(isError ? ".toast.failed" : ".toast", null, h("p", null, message), controls);
  // Showing it anew lifts it above any dialog that opened since.
  region.togglePopover(false);
  region.showPopover();
  fill(region, element);
  signal?.addEventListener("abort", dismiss);
  addEventListener("popstate", dismiss, { once: true });
  if (!isError) setTimeout(dismiss, TOAST_MS);
}

export function toastError(error) {
  if (error.name !== "AbortError") toast(explain(error), { isError: true });
}
