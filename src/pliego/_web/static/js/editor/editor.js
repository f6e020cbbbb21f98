// The album editor: tray, book and chat side by side, or one at a time on a small screen.

import { watchStatus } from "../lib/api.js";
import { button, errorState, loadingState } from "../lib/controls.js";
import { fill, h, isTyping } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { createActivity } from "../photos/activity.js";
import { acceptDrops } from "../photos/adding.js";
import { uploadFiles } from "../photos/importing.js";
import { step } from "./actions.js";
import { createBook } from "./book.js";
import { createChat } from "./chat.js";
import { keepFocus } from "./focus.js";
import { enableMoving } from "./moving.js";
import { Session } from "./session.js";
import { loadFonts } from "./sheet.js";
import { createToolbar } from "./toolbar.js";
import { createTray } from "./tray.js";

const PANES = { tray: "photo", book: "book", chat: "chat" };
// While photos are only being described, the tray has nothing new to show and can lag.
const DESCRIPTIONS_REFRESH_MS = 15000;

export async function showEditor(app, albumId, signal) {
  const session = new Session(albumId, signal);
  fill(app, h("main.alone", null, loadingState()));
  try {
    await session.load();
  } catch (error) {
    const retry = button(t("retry"), () => showEditor(app, albumId, signal));
    const home = h("a.button", { href: "/" }, t("home.back"));
    if (!signal.aborted) fill(app, h("main.alone", null, errorState(error, retry, home)));
    return;
  }
  if (signal.aborted) return;

  loadFonts(session.catalogue.fonts);
  const activity = createActivity(albumId, signal);
  const panes = h(".panes", null, createTray(session), createBook(session), createChat(session));
  const main = h("main", null, activity.element, panes);
  const editor = h(".editor", null, createToolbar(session), main);
  fill(
    app,
    editor,
    acceptDrops((files) => uploadFiles(albumId, files), signal),
  );
  editor.append(paneTabs(session, editor));
  enableMoving(session, editor);
  keepFocus(session, editor);
  addEventListener("keydown", (event) => shortcut(session, event), { signal });
  follow(session, activity);
}

function paneTabs(session, editor) {
  const tabs = Object.entries(PANES).map(([pane, icon]) =>
    button(t(`editor.${pane}`), () => session.emit("pane", pane), { icon, "data-pane": pane }),
  );
  const show = (pane) => {
    editor.dataset.pane = pane;
    // Where two panes fit, the book is always one of them.
    if (pane !== "book") editor.dataset.side = pane;
    markVisible();
  };
  const markVisible = () => {
    for (const tab of tabs) {
      tab.ariaPressed = String(
        editor.querySelector(`section.${tab.dataset.pane}`).checkVisibility(),
      );
    }
  };
  addEventListener("resize", markVisible, { signal: session.signal });
  session.on("pane", show);
  show("chat");
  show("book");
  return h("nav.tabs", { "aria-label": t("editor.panes") }, tabs);
}

function shortcut(session, event) {
  if (isTyping(event)) return;
  const key = event.key.toLowerCase();
  if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
    event.preventDefault();
    step(session, key === "y" || event.shiftKey ? "redo" : "undo");
  } else if (key === "/") {
    event.preventDefault();
    session.emit("compose");
  } else if (key === "escape") {
    if (session.carrying) session.set("carrying", null);
    else if (session.picked) session.set("picked", null);
    else session.set("selection", new Set());
  }
}

/** Keeps the editor in step with imports, analysis and other windows. */
function follow(session, activity) {
  let latest;
  let shown = { described: null, at: 0 };
  let loading = false;

  async function catchUp() {
    const describing = latest.step !== null && Date.now() - shown.at < DESCRIPTIONS_REFRESH_MS;
    const stale =
      latest.album.photos !== session.photos.size ||
      (latest.described !== shown.described && !describing);
    if (loading || !stale || session.signal.aborted) return;
    const handled = latest;
    loading = true;
    shown = { described: latest.described, at: Date.now() };
    // A failure here means that the server is away, which the activity strip says.
    await session.loadPhotos().catch(() => {});
    // During an import into a large album, following it may take a fifth of the time at most.
    const rest = Math.min(4 * (Date.now() - shown.at), DESCRIPTIONS_REFRESH_MS);
    await new Promise((resolve) => setTimeout(resolve, rest));
    loading = false;
    if (latest !== handled) catchUp();
  }

  const onStatus = (status) => {
    activity.update(status);
    if (!status?.album) return;
    latest = status;
    shown.described ??= status.described;
    session.refresh(status.album.revision).catch(() => {});
    catchUp();
  };
  watchStatus(session.albumId, onStatus, session.signal);
}
