// Where a photo or page lands. Dragging, and picking up then choosing a place, end in the same edit.

import { t } from "../lib/words.js";
import { enableDragging } from "./dragging.js";
import { focusPage, focusPhoto } from "./focus.js";

// This much of a frame's width, on each side, adds a photo beside it; the middle swaps.
const EDGE_SHARE = 0.28;

export function enableMoving(session, editor) {
  const scroller = editor.querySelector(".book-scroll");
  enableDragging(editor, scroller, (source) => {
    const load = loadOf(session, source);
    // Letting go in the tray that it came from is a change of mind, not a removal.
    const home = source.closest(".tray");
    return (element, x) => (home?.contains(element) ? undefined : aim(session, load, element, x));
  });

  const putDown = async (event) => {
    if (!session.carrying) return;
    event.stopPropagation();
    const target = aim(session, session.carrying, event.target);
    if (!target) return;
    const { photos, page } = session.carrying;
    session.set("carrying", null);
    await target.run();
    if (event.detail) return;
    if (page) focusPage(page());
    else focusPhoto(photos[0]);
  };
  scroller.addEventListener("click", putDown, { capture: true });
  session.on("carrying", () => {
    const { carrying } = session;
    scroller.dataset.carrying = carrying ? Object.keys(carrying)[0] : "";
    if (carrying && !scroller.contains(document.activeElement)) focusFirstInView(scroller);
  });
}

function focusFirstInView(scroller) {
  const { top } = scroller.getBoundingClientRect();
  const places = [...scroller.querySelectorAll("[data-page] .put-here:enabled, .add-page")];
  places.find((place) => place.getBoundingClientRect().top > top)?.focus({ preventScroll: true });
}

function loadOf(session, source) {
  if (source.dataset.drag === "page")
    return { page: session.follow(Number(source.closest("[data-page]").dataset.page)) };
  const photo = Number(source.dataset.photo);
  return { photos: source.ariaSelected === "true" ? [...session.selection] : [photo] };
}

/** What putting `load` down on `element` would do. `x` is the pointer's position, when dragging. */
function aim(session, load, element, x) {
  const over = element?.closest("[data-drop]");
  if (!over) return;
  const leaf = over.closest("[data-page]");
  const page = leaf && session.book.pages[leaf.dataset.page - 1];
  if (page?.locked) return;
  const found = load.page
    ? aimPage(load.page(), leaf, page)
    : aimPhotos(session, load, over, page, x);
  if (!found) return;
  const run = async () => {
    if (!(await session.edit(found.edit))) return;
    const staying = [...session.selection].filter((photo) => !load.photos?.includes(photo));
    session.set("selection", new Set(staying));
  };
  return {
    element: found.element ?? over,
    zone: found.zone ?? "whole",
    label: t(`move.${found.label}`),
    run,
  };
}

function aimPage(from, leaf, page) {
  if (!from || !page || page.number === from) return;
  return {
    element: leaf,
    label: "here",
    edit: { op: "move_page", page: from, to: page.number },
  };
}

function aimPhotos(session, { photos }, over, page, x) {
  switch (over.dataset.drop) {
    case "frame":
      return aimAtFrame(session, photos, over, page, x);
    case "page":
      return { label: "here", edit: { op: "place", photos, page: page.number } };
    case "end":
      return { label: "new_page", edit: { op: "add_page", photos } };
    case "cover":
      return { label: "cover", edit: { op: "cover", photo: photos[0] } };
    case "tray":
      return (
        photos.some((photo) => session.pageOf(photo)) && {
          label: "remove",
          edit: { op: "remove", photos },
        }
      );
  }
}

function aimAtFrame(session, photos, frame, page, x) {
  const other = Number(frame.dataset.photo);
  if (photos.includes(other)) return;
  const { left, width } = frame.getBoundingClientRect();
  const share = x === undefined ? 0.5 : (x - left) / width;
  if (photos.length === 1 && share > EDGE_SHARE && share < 1 - EDGE_SHARE) {
    const label = session.pageOf(photos[0]) ? "swap" : "replace";
    return { label, edit: { op: "swap", first: photos[0], second: other } };
  }
  const zone = share < 0.5 ? "before" : "after";
  const staying = page.photos.filter((photo) => !photos.includes(photo));
  const index = Math.max(0, staying.indexOf(other)) + (zone === "after");
  return { zone, label: "here", edit: { op: "place", photos, page: page.number, index } };
}
