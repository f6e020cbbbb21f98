// The home page at rest: the albums, then every photo by month, newest first.

import { get } from "../lib/api.js";
import { bookDrawing, button, emptyState, errorState, loadingState } from "../lib/controls.js";
import { fill } from "../lib/dom.js";
import { t } from "../lib/words.js";
import { openNewAlbum, shelf } from "./albums.js";
import { stretchAt, timeline } from "./timeline.js";

export async function showLibrary(content, signal) {
  fill(content, loadingState());
  try {
    const [albums, first] = await Promise.all([get("/albums"), stretchAt(0)]);
    if (signal.aborted) return;
    fill(
      content,
      !first.total && welcome(),
      albums.length > 0 && shelf(albums),
      first.total > 0 && timeline(first, signal),
    );
  } catch (error) {
    fill(
      content,
      errorState(
        error,
        button(t("retry"), () => showLibrary(content, signal)),
      ),
    );
  }
}

function welcome() {
  const start = button(t("add.title"), () => openNewAlbum(), {
    icon: "plus",
    kind: ".primary.large",
  });
  const state = emptyState(bookDrawing(), t("home.welcome"), t("home.welcome_text"), start);
  state.classList.add("welcome");
  return state;
}
