// A page in the editor: the sheet, with its controls beneath.

import { button, iconButton } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { menuButton } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { carry, editAndTell, editCaption, editTexts } from "./actions.js";
import { openCrop } from "./crop.js";
import { drawSheet } from "./sheet.js";

export function drawPage(session, page) {
  const { number, locked } = page;
  const label = t("page.number", page);
  const onText = ({ role, photo, text }) =>
    role === "photo_caption"
      ? editCaption(session, { photo, caption: text })
      : editTexts(session, page, role);
  const frameAttributes = (frame) => ({
    "data-photo": frame.photo,
    "data-drop": "frame",
    "data-drag": !locked && "photo",
    "aria-label": t("photo.number", { number: frame.photo }),
    onclick: ({ detail: clicks }) => {
      session.set("picked", clicks && session.picked === frame.photo ? null : frame.photo);
      // From the keyboard, the bar would otherwise be the rest of the book away.
      if (!clicks) document.querySelector(".action-bar :enabled").focus();
    },
    ondblclick: () => locked || openCrop(session, frame),
    // The highlight goes along with the keyboard, and the keys act on what is highlighted.
    onfocus: ({ target }) =>
      session.picked && target.matches(":focus-visible") && session.set("picked", frame.photo),
    onkeydown: (event) => onFrameKey(session, session.pickedFrame ?? frame, event),
  });
  const relayout = () => session.edit({ op: "layout", page: number });
  const lock = () => session.edit({ op: "lock", pages: [number], locked: !locked });
  const tools = h(
    ".page-tools",
    null,
    h("span.folio", { "data-drag": !locked && "page", title: t("page.move") }, number),
    button(t("move.here"), null, {
      kind: ".primary.put-here",
      disabled: locked,
    }),
    iconButton("layout", t("page.layout"), relayout, {
      disabled: locked || !page.photos.length,
      "data-focus": "layout",
    }),
    iconButton("text", t("page.text"), () => editTexts(session, page), {
      disabled: locked,
      "data-focus": "text",
    }),
    iconButton(locked ? "lock" : "unlock", t("page.lock"), lock, {
      "aria-pressed": String(locked),
      "data-focus": "lock",
    }),
    menuButton(t("more"), () => pageMenu(session, page), { "data-focus": "more" }),
  );
  const paper = drawSheet(session.book, page, { frameAttributes, onText });
  if (!page.frames.length && !page.title && !page.caption)
    paper.append(h("p.hint", null, h("span", null, t("page.empty"))));
  const attributes = {
    role: "group",
    "aria-label": label,
    "data-page": number,
    "data-drop": "page",
  };
  return h(`.leaf.${page.side}`, attributes, paper, tools);
}

export function drawCover(session, cover) {
  const edit = (role) => editTexts(session, cover, role);
  const crop = () => openCrop(session, cover.frames[0], "cover_crop");
  const frameAttributes = () => ({
    "aria-label": t("page.cover"),
    "aria-keyshortcuts": "C T",
    "data-focus": "cover",
    onclick: crop,
    onfocus: () => session.picked && session.set("picked", null),
    onkeydown: (event) => runKey(event, { c: crop, t: () => edit() }),
  });
  const tools = h(
    ".page-tools",
    null,
    h("span.folio", null, t("page.cover")),
    button(t("move.here"), null, { kind: ".primary.put-here" }),
    cover.frames.length > 0 &&
      iconButton("crop", t("page.crop_cover"), crop, { "data-focus": "cover-crop" }),
    iconButton("text", t("page.text"), () => edit(), { "data-focus": "cover-text" }),
  );
  const paper = drawSheet(session.book, cover, {
    frameAttributes,
    onText: ({ role }) => edit(role),
  });
  return h(
    ".leaf.cover",
    { role: "group", "aria-label": t("page.cover"), "data-drop": "cover" },
    paper,
    tools,
  );
}

function onFrameKey(session, frame, event) {
  const remove = () =>
    editAndTell(session, { op: "remove", photos: [frame.photo] }, t("frame.removed"));
  const go = (by) => () => {
    const frames = [...document.querySelectorAll(".frame[data-photo]")];
    frames[frames.indexOf(event.currentTarget) + by]?.focus();
  };
  runKey(event, {
    arrowleft: go(-1),
    arrowup: go(-1),
    arrowright: go(1),
    arrowdown: go(1),
    delete: remove,
    backspace: remove,
    c: () => openCrop(session, frame),
    m: () => carry(session, { photos: [frame.photo] }),
    t: () => editCaption(session, frame),
  });
}

/** `actions` are by the name of the key, in lower case. */
function runKey(event, actions) {
  const run = actions[event.key.toLowerCase()];
  if (!run || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  run();
}

function pageMenu(session, { number, locked }) {
  const add = () => session.edit({ op: "add_page", after: number });
  const remove = () =>
    editAndTell(session, { op: "remove_page", pages: [number] }, t("page.removed"));
  return [
    { label: t("page.add_after"), icon: "plus", run: add },
    {
      label: t("page.move"),
      icon: "swap",
      run: () => carry(session, { page: session.follow(number) }),
      disabled: locked,
    },
    { label: t("page.remove"), icon: "trash", run: remove, disabled: locked },
  ];
}
