// The book as spreads.

import { bookDrawing, button, emptyState } from "../lib/controls.js";
import { fill, h, recycler, runs } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { photoName } from "../photos/pictures.js";
import { addPhotos } from "./actions.js";
import { createFrameBar } from "./frame-bar.js";
import { drawCover, drawPage } from "./page.js";
import { improveButton } from "./toolbar.js";

export function createBook(session) {
  const spreads = h(".spreads");
  const scroller = h(".book-scroll", { tabindex: -1 }, spreads);
  const recycleSpreads = recycler();
  const recyclePages = recycler();
  const recycleState = recycler();
  const addPage = button(t("page.add"), () => appendPage(session), {
    icon: "plus",
    kind: ".add-page",
    "data-drop": "end",
  });

  function render() {
    const { book, photos } = session;
    if (!book.pages.length) {
      const state = recycleState([photos.size > 0], String, (hasPhotos) =>
        hasPhotos ? readyState(session) : noPhotosState(session),
      );
      return fill(spreads, state, photos.size > 0 && addPage);
    }
    const signature = (sheet) => JSON.stringify([book.size, sheet]);
    const draw = (sheet) => (sheet.number ? drawPage(session, sheet) : drawCover(session, sheet));
    const leaves = recyclePages([book.cover, ...book.pages], signature, draw);
    // Page 1 is a right-hand page, which leaves room for the cover beside it.
    const facing = runs([...leaves.keys()], (number) => Math.floor(number / 2));
    const rows = recycleSpreads(
      facing,
      ({ key }) => key,
      () => h(".spread"),
    );
    for (const [index, { items }] of facing.entries())
      fill(
        rows[index],
        items.map((number) => leaves[number]),
      );
    fill(spreads, rows, addPage);
    spreads.style.setProperty("--page-aspect", book.width / book.height);
    markPicked();
    // A failure means that the server is away, which the activity strip says.
    session.details.load(book.pages.flatMap((page) => page.photos)).then(nameFrames, () => {});
  }

  function nameFrames() {
    for (const frame of spreads.querySelectorAll(".frame[data-photo]")) {
      const photo = session.details.of(Number(frame.dataset.photo));
      if (photo) frame.ariaLabel = photoName(photo);
    }
  }

  function markPicked() {
    for (const frame of spreads.querySelectorAll(".frame[data-photo]")) {
      frame.ariaPressed = String(Number(frame.dataset.photo) === session.picked);
    }
  }

  function reveal(page) {
    const leaf = spreads.querySelector(`[data-page="${page}"]`);
    if (!leaf) return scroller.scrollTo(0, 0);
    leaf.scrollIntoView({ block: "center" });
    leaf.querySelector(".paper").animate({ outlineColor: ["var(--accent)", "transparent"] }, 1800);
  }

  scroller.addEventListener("click", (event) => {
    if (session.picked && !event.target.closest("button")) session.set("picked", null);
  });
  session.on("book photos", render);
  session.on("picked", markPicked);
  session.on("reveal", reveal);
  render();
  const skip = button(t("editor.skip"), () => session.emit("compose"), { kind: ".skip" });
  return h(
    "section.book",
    { "aria-label": t("editor.book") },
    skip,
    scroller,
    createFrameBar(session),
  );
}

async function appendPage(session) {
  if (await session.edit({ op: "add_page" })) session.emit("reveal", session.book.pages.length);
}

function noPhotosState(session) {
  const add = button(t("add.title"), () => addPhotos(session), {
    icon: "plus",
    kind: ".primary.large",
  });
  return emptyState(bookDrawing(), t("editor.no_photos"), t("editor.no_photos_text"), add);
}

const readyState = (session) =>
  emptyState(
    bookDrawing(),
    t("editor.no_pages"),
    t("editor.no_pages_text"),
    improveButton(session, ".primary.large"),
  );
