// The album's photos, by day. A list box: arrows move, Space ticks, Shift extends, Enter enlarges.
// Only the photos near the screen are elements, and the one that the keyboard is on.

import { choice, iconButton } from "../lib/controls.js";
import { fill, h, recycler, runs, setStyle } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { formatDay, t } from "../lib/words.js";
import { albumBadges, contents, picture } from "../photos/pictures.js";
import { addPhotos, view } from "./actions.js";
import { createSelectionBar } from "./selection-bar.js";
import { DAY_NAME_PX, Grid } from "./tray-grid.js";

const TILE_PX = 130;
const WIDTH_WHILE_HIDDEN_PX = 280;
const NEAR_PX = 500;
const DETAILS_DELAY_MS = 100;

export function createTray(session) {
  const list = h(".tray-list", {
    role: "listbox",
    "aria-multiselectable": "true",
    "aria-label": t("editor.tray"),
    onclick,
    onkeydown,
  });
  const empty = h("p.tray-empty");
  const scroller = h(".tray-scroll", { onscroll });
  const recycleTiles = recycler();
  const recycleDays = recycler();
  let filter = "all";
  let shown = [];
  let grid;
  /** The elements that exist, by index in `shown`. */
  let tiles = new Map();
  let drawnAt = 0;
  let cursor = 0;
  /** The number of the photo that a range starts from. */
  let anchor;
  let detailsTimer;

  function render() {
    const wanted = ({ number }) =>
      filter === "all" || (filter === "placed") === Boolean(session.pageOf(number));
    const current = shown[cursor]?.number;
    shown = [...session.photos.values()].filter(wanted);
    const found = shown.findIndex(({ number }) => number === current);
    cursor = found < 0 ? Math.max(0, Math.min(cursor, shown.length - 1)) : found;
    fill(empty, t(`tray.none_${session.photos.size ? filter : "all"}`));
    fill(scroller, shown.length ? list : empty);
    layOut();
  }

  function layOut() {
    grid = new Grid(shown, list.clientWidth || WIDTH_WHILE_HIDDEN_PX);
    const sizes = { height: grid.height, "--tile": grid.tile, "--day-name": DAY_NAME_PX };
    setStyle(list, inPixels(sizes));
    draw();
  }

  function onscroll() {
    if (Math.abs(scroller.scrollTop - drawnAt) > NEAR_PX / 4) draw();
  }

  function draw() {
    const { scrollTop } = scroller;
    drawnAt = scrollTop;
    const near = grid.between(scrollTop - NEAR_PX, scrollTop + innerHeight + NEAR_PX);
    const indexes = [...new Set(near.length ? [...near, cursor] : [])].sort((a, b) => a - b);
    const elements = recycleTiles(
      indexes,
      (index) => shown[index].id,
      (index) => tile(shown[index]),
    );
    tiles = new Map(indexes.map((index, at) => [index, elements[at]]));
    for (const [index, element] of tiles) {
      setStyle(element, inPixels(grid.position(index)));
      element.tabIndex = index === cursor ? 0 : -1;
      element.ariaPosInSet = index + 1;
      element.ariaSetSize = shown.length;
    }
    const days = runs(indexes, (index) => grid.dayOf(index));
    const groups = recycleDays(
      days,
      ({ key }) => key.key,
      ({ key }) => dayGroup(key.key),
    );
    for (const [at, { key: day, items }] of days.entries()) {
      setStyle(groups[at], inPixels({ top: day.top, height: day.height }));
      groups[at].dataset.first = day.first;
      fill(
        groups[at].lastChild,
        items.map((index) => tiles.get(index)),
      );
    }
    fill(list, groups);
    label();
    markSelection();
    clearTimeout(detailsTimer);
    // A failure means that the server is away, which the activity strip says.
    const load = () => session.details.load(indexes.map((index) => shown[index].number));
    detailsTimer = setTimeout(() => load().then(label, () => {}), DETAILS_DELAY_MS);
  }

  function label() {
    for (const [index, element] of tiles) updateTile(session, element, shown[index]);
  }

  function markSelection() {
    list.classList.toggle("selecting", session.selection.size > 0);
    for (const [index, element] of tiles)
      element.ariaSelected = String(session.selection.has(shown[index].number));
  }

  const indexOf = (element) => [...tiles].find(([, one]) => one === element)?.[0];

  /** Ticks these, or unticks them if they are all ticked and `toggle` is set. */
  function select(photos, toggle) {
    const selection = new Set(session.selection);
    const untick = toggle && photos.every(({ number }) => selection.has(number));
    for (const { number } of photos) selection[untick ? "delete" : "add"](number);
    session.set("selection", selection);
  }

  function tick(index, extend) {
    const from = extend ? shown.findIndex(({ number }) => number === anchor) : -1;
    if (from < 0) select([shown[index]], true);
    else select(shown.slice(Math.min(from, index), Math.max(from, index) + 1));
    anchor = shown[index].number;
  }

  function focus(index) {
    cursor = index;
    draw();
    tiles.get(index).focus();
  }

  function onclick({ target, shiftKey, ctrlKey, metaKey }) {
    const group = target.closest(".day-name")?.parentElement;
    if (group) {
      const { first, end } = grid.dayOf(Number(group.dataset.first));
      anchor = shown[first].number;
      return select(shown.slice(first, end), true);
    }
    const index = indexOf(target.closest(".tile"));
    if (index === undefined) return;
    focus(index);
    if (session.selection.size || shiftKey || ctrlKey || metaKey || target.closest(".tick"))
      tick(index, shiftKey && session.selection.size > 0);
    else view(session, shown, index);
  }

  function onkeydown(event) {
    const index = indexOf(event.target);
    const to = grid.neighbour(index, event.key);
    if (to !== undefined) {
      focus(to);
      if (event.shiftKey) {
        anchor = shown[index].number;
        tick(to, true);
      }
    } else if (event.key === " ") tick(index, event.shiftKey);
    else if (event.key === "Enter") view(session, shown, index);
    else if (event.key.toLowerCase() === "a" && (event.ctrlKey || event.metaKey)) select(shown);
    else return;
    event.preventDefault();
  }

  const onchange = ({ target }) => {
    filter = target.value;
    render();
  };
  const filters = ["all", "new", "placed"].map((value) =>
    choice("", { name: "tray", value, checked: value === filter }, t(`tray.${value}`)),
  );
  const head = h(
    ".tray-head",
    null,
    h(".segments", { role: "radiogroup", "aria-label": t("tray.show"), onchange }, filters),
    iconButton("check", t("tray.select_all"), () => select(shown, true)),
    iconButton("plus", t("add.title"), () => addPhotos(session)),
  );
  session.on("photos book", render);
  session.on("selection", markSelection);
  const resizing = new ResizeObserver(() => (list.clientWidth === grid.width ? draw() : layOut()));
  resizing.observe(scroller);
  session.signal.addEventListener("abort", () => resizing.disconnect());
  render();
  return h(
    "section.tray",
    { "aria-label": t("editor.tray"), "data-drop": "tray" },
    head,
    scroller,
    createSelectionBar(session),
  );
}

const inPixels = (lengths) =>
  Object.fromEntries(Object.entries(lengths).map(([name, length]) => [name, `${length}px`]));

function dayGroup(day) {
  const label = day ? formatDay(`${day}T00:00:00`) : t("photo.undated");
  const name = h(".day-name", { "aria-hidden": "true", title: t("tray.select_day") }, label);
  return h(".day", { role: "group", "aria-label": label }, name, h(".tiles"));
}

function tile(photo) {
  const attributes = {
    role: "option",
    "data-photo": photo.number,
    "data-drag": "photo",
  };
  const content = [
    picture(photo.id, TILE_PX),
    albumBadges(photo),
    h("span.tick", null, icon("check")),
  ];
  return h(".thumb.tile", attributes, content, h("span.badge.flags"));
}

function updateTile(session, element, { number }) {
  const photo = session.details.of(number);
  const people = photo?.people ?? [];
  const page = session.pageOf(number);
  const mark = session.book.marks[number];
  const facts = [page && t("page.number", { number: page }), mark && t(`tray.${mark}`)];
  const name = photo ? contents(photo) : t("photo.number", { number });
  const label = [name, ...facts, ...people].filter(Boolean).join(" · ");
  if (element.title === label) return;
  element.firstChild.alt = label;
  element.title = label;
  element.dataset.mark = mark ?? "";
  element.classList.toggle("is-new", !page);
  fill(
    element.lastChild,
    mark && icon(mark === "must" ? "star" : "ban"),
    people.length > 0 && icon("person"),
  );
}
