// A search of the whole library: provisional photos at once, then the checked list.

import { stream } from "../lib/api.js";
import { button, errorState, spinner } from "../lib/controls.js";
import { appendGradually, fill, h } from "../lib/dom.js";
import { economyOf } from "../lib/economy.js";
import { toastError } from "../lib/overlays.js";
import { navigate } from "../lib/router.js";
import { entry, t } from "../lib/words.js";
import { burstBadge, contents, photoName, picture } from "../photos/pictures.js";
import { openViewer } from "../photos/viewer.js";
import { openAddToAlbum, openAlbumFromResults } from "./albums.js";

const ROW_HEIGHT_PX = 200;

export const searchFor = (q, rest = {}) => navigate(`/?${new URLSearchParams({ q, ...rest })}`);

export const suggestions = () =>
  h(
    ".chips",
    null,
    entry("home.examples").map((text) => button(text, () => searchFor(text), { kind: ".chip" })),
  );

export async function showResults(content, request, like, signal) {
  const summary = h("h1");
  const head = h(".results-head", null, h("div", { role: "status" }, summary));
  const preview = ({ photos }) => {
    fill(summary, spinner(), t("search.checking"));
    fill(content, head, wall(photos, ".provisional"));
  };
  fill(summary, spinner(), t("search.looking"));
  fill(content, head);
  try {
    const result = await stream("/search", { request, like }, { preview }, signal);
    fill(summary, result.summary);
    if (result.total) head.append(albumButtons(request, result.ids));
    const listed = result.photos.length;
    fill(
      content,
      head,
      result.route === "fallback" && h("p.note", null, t("search.fallback")),
      economyOf(result),
      wall(result.photos, result.route === "filter" ? "" : ".explained"),
      listed < result.total && h("p.note", null, t("search.first", { count: listed })),
      !result.total && [h("p.note", null, t("search.none_hint")), suggestions()],
      result.closest.length > 0 && closest(result.closest),
    );
  } catch (error) {
    if (signal.aborted) return;
    fill(
      content,
      errorState(
        error,
        button(t("retry"), () => showResults(content, request, like, signal)),
      ),
    );
  }
}

function albumButtons(request, ids) {
  const make = () => openAlbumFromResults(request, ids);
  const add = () => openAddToAlbum(request, ids).catch(toastError);
  return h(
    ".chips",
    null,
    button(t("home.make_album"), make, { icon: "book", kind: ".primary" }),
    button(t("home.add_to"), add),
  );
}

const closest = (photos) =>
  h("section.closest", null, h("h2", null, t("search.closest")), wall(photos, ".explained"));

const wall = (photos, kind) =>
  appendGradually(h(`.wall${kind}`), photos, (photo, index) => wallTile(photo, photos, index));

/** `photo` is at `index` of `photos`, which the viewer steps through. */
export function wallTile(photo, photos, index) {
  const aspect = photo.width / photo.height;
  const onclick = () => openViewer(photos, index, { actions });
  const image = picture(photo.id, Math.min(ROW_HEIGHT_PX, innerWidth / 3.5) * Math.max(aspect, 1), {
    alt: photoName(photo),
  });
  return h(
    "figure",
    { style: { "--aspect": aspect } },
    h("button.thumb", { onclick }, image, burstBadge(photo)),
    photo.why && h("figcaption", { title: photo.why }, photo.why),
  );
}

const actions = (photo) => [
  {
    label: t("home.add_to"),
    icon: "plus",
    run: () => openAddToAlbum(contents(photo), [photo.id]).catch(toastError),
  },
  {
    label: t("photo.like"),
    icon: "search",
    run: () => searchFor(t("photo.like"), { like: photo.id }),
  },
];
