// Every photo by month. Only the stretches near the screen are loaded; the others just hold room.

import { get } from "../lib/api.js";
import { fill, h, runs } from "../lib/dom.js";
import { toastError } from "../lib/overlays.js";
import { formatMonth, t } from "../lib/words.js";
import { wallTile } from "./results.js";

const STRETCH = 120;
const NEAR_PX = 1500;
// Dragging the scroll bar passes hundreds of stretches, and none of those should be asked for.
const LINGER_MS = 40;
const STRETCHES_KEPT = 20;
// For guessing the height of a stretch that has not been seen.
const [USUAL_ASPECT, WIDEST_PX] = [1.3, 1390];

/** With the photos `before` and `after` it, which tell whether a month runs on. */
export async function stretchAt(number) {
  const early = Math.sign(number);
  const query = `offset=${number * STRETCH - early}&limit=${STRETCH + early + 1}`;
  const { total, photos } = await get(`/photos?${query}`);
  const before = early ? photos.shift() : undefined;
  return { total, before, photos: photos.slice(0, STRETCH), after: photos[STRETCH] };
}

export function timeline(first, signal) {
  const loaded = new Map([[0, Promise.resolve(first)]]);
  const near = new Set();
  const library = {
    length: first.total,
    at: async (index) => (await load(Math.floor(index / STRETCH))).photos[index % STRETCH],
  };

  function load(number) {
    if (!loaded.has(number)) {
      if (loaded.size >= STRETCHES_KEPT) loaded.delete(loaded.keys().next().value);
      loaded.set(number, stretchAt(number));
      loaded.get(number).catch(() => loaded.delete(number));
    }
    return loaded.get(number);
  }

  async function show(element) {
    const number = elements.indexOf(element);
    const stretch = near.has(element) && (await load(number));
    if (!near.has(element) || element.firstChild) return;
    fill(element, months(stretch, library, number * STRETCH, element.clientWidth));
    element.style.height = "";
  }

  function onPassing({ target, isIntersecting, boundingClientRect }) {
    if (isIntersecting) {
      near.add(target);
      setTimeout(() => show(target).catch(toastError), target === elements[0] ? 0 : LINGER_MS);
    } else if (near.delete(target) && target.firstChild) {
      target.style.height = `${boundingClientRect.height}px`;
      fill(target);
    }
  }

  const room = (USUAL_ASPECT * rowHeight() ** 2) / Math.min(0.92 * innerWidth, WIDEST_PX);
  const elements = Array.from({ length: Math.ceil(first.total / STRETCH) }, (_, number) => {
    const photos = Math.min(STRETCH, first.total - number * STRETCH);
    return h(".stretch", { style: { height: `${Math.round(photos * room)}px` } });
  });
  const observer = new IntersectionObserver(
    (entries) => {
      for (const entry of entries) onPassing(entry);
    },
    { rootMargin: `${NEAR_PX}px` },
  );
  for (const element of elements) observer.observe(element);
  signal.addEventListener("abort", () => observer.disconnect());
  const count = h("small", null, t("photos", { count: first.total }));
  return h("section.timeline", null, h("h2", null, t("home.photos"), count), elements);
}

const monthOf = (photo) => photo && (photo.taken ? formatMonth(photo.taken) : t("photo.undated"));

function months({ before, photos, after }, library, offset, width) {
  const all = runs([...photos.keys()], (index) => monthOf(photos[index]));
  return all.map(({ key, items }, position) => {
    const tiles = items.map((index) => wallTile(photos[index], library, offset + index));
    const continued = position === 0 && key === monthOf(before);
    const continues = position === all.length - 1 && key === monthOf(after);
    const aspects = items.map((index) => photos[index].width / photos[index].height);
    return [
      !continued && h("h3", null, key),
      continues ? fullRows(tiles, aspects, width) : h(".wall", null, tiles),
    ];
  });
}

/** Rows that all reach the margin, so that the seam with the next stretch does not show. */
function fullRows(tiles, aspects, width) {
  const total = aspects.reduce((sum, aspect) => sum + aspect);
  const rows = Math.round((total * rowHeight()) / width);
  if (!rows) return h(".wall", null, tiles);
  let passed = 0;
  const rowOf = (_, index) => {
    passed += aspects[index];
    return Math.floor(((passed - aspects[index] / 2) / total) * rows);
  };
  const numbers = tiles.map(rowOf);
  return runs([...tiles.keys()], (index) => numbers[index]).map(({ items }) =>
    h(
      ".wall.full",
      null,
      items.map((index) => tiles[index]),
    ),
  );
}

/** As the rows of a wall come out, which grow a little from `--row` to fill the width. */
const rowHeight = () => 1.1 * Math.min(Math.max(88, 0.14 * innerWidth), 180);
