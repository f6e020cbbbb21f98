// What to do with the photos that are ticked in the tray.

import { call } from "../lib/api.js";
import { button, iconButton } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { confirmRemoval, menuButton } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { carry, editAndTell, place, tagPerson } from "./actions.js";

export function createSelectionBar(session) {
  const selected = () => [...session.selection];
  const clear = () => session.set("selection", new Set());
  const count = h("p", { role: "status" });
  const bar = h(
    ".selection-bar",
    { role: "group", "aria-label": t("tray.actions") },
    h(".row", null, count, iconButton("close", t("tray.clear"), clear)),
    h(
      ".row",
      null,
      button(t("tray.place"), async () => (await place(session, selected())) && clear(), {
        kind: ".primary",
      }),
      button(t("tray.tag"), () => tagPerson(session, selected()), { icon: "person" }),
      menuButton(t("more"), () => menu(session, selected(), clear)),
    ),
  );
  const render = () => {
    bar.hidden = !session.selection.size;
    fill(count, t("tray.selected", { count: session.selection.size }));
  };
  session.on("selection", render);
  render();
  return bar;
}

function menu(session, photos, clear) {
  const item = (key, icon, edit) => ({
    label: t(key),
    icon,
    run: async () => (await editAndTell(session, { photos, ...edit }, t("editor.done"))) && clear(),
  });
  const any = (test) => photos.some(test);
  return [
    { label: t("tray.choose_page"), icon: "swap", run: () => carry(session, { photos }) },
    item("move.new_page", "plus", { op: "add_page" }),
    any((photo) => session.pageOf(photo)) && item("move.remove", "book", { op: "remove" }),
    item("tray.must", "star", { op: "mark", mark: "must" }),
    item("tray.never", "ban", { op: "mark", mark: "never" }),
    any((photo) => session.book.marks[photo]) &&
      item("tray.unmark", "close", { op: "mark", mark: null }),
    session.peopleIn(photos).length > 0 && {
      label: t("tray.untag"),
      icon: "person",
      run: () => tagPerson(session, photos, false),
    },
    { label: t("album.take_out"), icon: "trash", run: () => takeOut(session, photos, clear) },
  ];
}

function takeOut(session, numbers, clear) {
  const submit = async () => {
    const remove = numbers.flatMap((number) => session.photos.get(number)?.id ?? []);
    await call("PATCH", `${session.path}/photos`, { remove });
    clear();
    await session.loadPhotos();
  };
  const text = t("album.take_out_text", { count: numbers.length });
  confirmRemoval(t("album.take_out"), text, t("frame.remove"), submit);
}
