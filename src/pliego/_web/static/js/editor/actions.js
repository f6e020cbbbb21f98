// What the user can do with photos and pages, shared by the book, the tray, the chat and the viewer.

import { get } from "../lib/api.js";
import { field, textArea } from "../lib/controls.js";
import { h } from "../lib/dom.js";
import { askText, openForm, toast, toastError } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { openAddPhotos } from "../photos/adding.js";
import { openViewer } from "../photos/viewer.js";

/** Says what was done, with a way back for as long as it is the latest change. */
export function tell(session, message) {
  const { revision } = session.book;
  const outdated = new AbortController();
  const signal = AbortSignal.any([outdated.signal, session.signal]);
  const check = () => session.book.revision !== revision && outdated.abort();
  session.addEventListener("book", check, { signal });
  toast(message, { action: { label: t("editor.undo"), run: () => step(session, "undo") }, signal });
}

/** `direction` is "undo" or "redo". */
export async function step(session, direction) {
  if (!session.book[direction]) return;
  const change = await session.change(direction).catch(toastError);
  if (change?.pages.length) session.emit("reveal", change.pages[0]);
}

export async function editAndTell(session, edit, message) {
  const change = await session.edit(edit);
  if (change?.changed) tell(session, message);
  return change;
}

/** Puts photos wherever they fit the story. */
export async function place(session, photos) {
  const change = await session.edit({ op: "place", photos });
  if (!change) return;
  const page = session.pageOf(photos[0]);
  session.emit("reveal", page);
  const message = t("editor.placed", { count: photos.length, page });
  if (change.changed) tell(session, message);
  return change;
}

export function showPage(session, page) {
  session.emit("pane", "book");
  session.emit("reveal", page);
}

export function carry(session, load) {
  session.emit("pane", "book");
  session.set("carrying", load);
}

export function addPhotos(session) {
  const words = { title: t("add.title"), action: t("add.action") };
  openAddPhotos({ ...words, album: () => session.albumId });
}

export async function tagPerson(session, photos, tagged = true) {
  const options = tagged ? await get("/people").catch(() => []) : session.peopleIn(photos);
  const submit = async (person) => {
    await session.change("edits", { edits: [{ op: "tag", photos, person, tagged }] });
    session.set("selection", new Set());
    const message = t(tagged ? "tray.tagged" : "tray.untagged", { count: photos.length, person });
    tell(session, message);
  };
  const action = t(tagged ? "tray.tag" : "tray.untag");
  const title = tagged ? t("tray.who", { count: photos.length }) : action;
  askText(title, t("tray.person"), { action, options, submit, required: true, maxlength: 200 });
}

export function editCaption(session, { photo, caption }) {
  const commit = session.pin();
  const submit = (text) => commit({ op: "caption", photo, text });
  askText(t("photo.number", { number: photo }), t("text.caption"), { value: caption, submit });
}

/** The texts of a page, or of the cover when `page` has no number. */
export function editTexts(session, page, focus = "title") {
  const commit = session.pin();
  const names = page.number ? ["title", "subtitle", "caption"] : ["title", "subtitle"];
  // A title that came with a line break keeps it, unless it is edited here.
  const shown = (name) => (name === "caption" ? page[name] : page[name].replaceAll("\n", " "));
  const fields = names.map((name) => {
    const shared = { name, autocomplete: "off", autofocus: name === focus };
    return name === "caption"
      ? field(t("text.caption"), textArea(shown(name), shared), t("text.lines"))
      : field(t(`text.${name}`), h("input", { ...shared, value: shown(name) }));
  });
  const submit = (values) => {
    const changed = names.filter((name) => values[name] !== shown(name));
    const toEdit = (name) =>
      page.number
        ? { op: "text", page: page.number, field: name, text: values[name] }
        : { op: "cover", [name]: values[name] };
    return changed.length && commit(...changed.map(toEdit));
  };
  const title = page.number ? t("page.number", page) : t("page.cover");
  const dialog = openForm(title, fields, { action: t("save"), submit });
  if (page.number) nameAfterPage(session, dialog, session.follow(page.number));
}

function nameAfterPage(session, dialog, numberNow) {
  const rename = () => {
    const number = numberNow();
    dialog.ariaLabel = number ? t("page.number", { number }) : t("page.removed");
    dialog.querySelector("h2").textContent = dialog.ariaLabel;
  };
  session.addEventListener("book", rename);
  dialog.addEventListener("close", () => session.removeEventListener("book", rename));
}

/** Enlarges `photos[index]`, with the reason that it is not in the book if it is not. */
export function view(session, photos, index) {
  const note = async ({ number }) => {
    if (!session.book.pages.length || session.pageOf(number)) return;
    return (await get(`${session.path}/book/left-out?number=${number}`))[0]?.text;
  };
  const actions = ({ number }) => {
    const page = session.pageOf(number);
    const like = () => session.emit("say", t("chat.like", { number }));
    return [
      page && {
        label: t("page.number", { number: page }),
        icon: "book",
        run: () => showPage(session, page),
      },
      !page && {
        label: t("chat.apply"),
        icon: "plus",
        kind: ".primary",
        run: () => place(session, [number]),
      },
      { label: t("photo.like"), icon: "search", run: like },
    ];
  };
  const at = async (position) => {
    const photo = photos[position];
    await session.details.load([photo.number]);
    const current = { ...photo, ...session.details.of(photo.number) };
    return current.file && current;
  };
  openViewer({ length: photos.length, at }, index, { albumId: session.albumId, actions, note });
}
