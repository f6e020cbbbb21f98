// Where each day and each photo lies in the tray, known without building any of them.

import { clamp, runs } from "../lib/dom.js";

export const DAY_NAME_PX = 34;
const SMALLEST_TILE_PX = 78;
const GAP_PX = 5;

export class Grid {
  /** `photos` are in order, and each has a `day`. */
  constructor(photos, width) {
    this.width = width;
    this.count = photos.length;
    this.columns = Math.max(1, Math.floor((width + GAP_PX) / (SMALLEST_TILE_PX + GAP_PX)));
    this.pitch = (width + GAP_PX) / this.columns;
    this.tile = this.pitch - GAP_PX;
    this.height = 0;
    let first = 0;
    this.days = runs(photos, ({ day }) => day).map(({ key, items: { length } }) => {
      const height = DAY_NAME_PX + Math.ceil(length / this.columns) * this.pitch - GAP_PX;
      const day = { key, first, end: first + length, top: this.height, height };
      first = day.end;
      this.height += height;
      return day;
    });
  }

  dayOf(index) {
    return lastWhere(this.days, ({ first }) => first <= index);
  }

  /** From the top left corner of the photo's day. */
  position(index) {
    const within = index - this.dayOf(index).first;
    const [row, column] = [Math.floor(within / this.columns), within % this.columns];
    return { left: column * this.pitch, top: DAY_NAME_PX + row * this.pitch };
  }

  /** The indexes of the rows between these two heights. */
  between(top, bottom) {
    if (!this.count) return [];
    const [from, to] = [this.#rowAt(top).first, this.#rowAt(bottom).end];
    return Array.from({ length: to - from }, (_, step) => from + step);
  }

  /** The index that a navigation key leads to. Up and down follow the columns across days. */
  neighbour(index, key) {
    const last = this.count - 1;
    const direct = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[key];
    if (direct !== undefined) return clamp(direct, 0, last);
    const row = this.#rowOf(index);
    const beyond = { ArrowUp: row.first - 1, ArrowDown: row.end }[key];
    if (beyond === undefined) return undefined;
    if (beyond < 0 || beyond > last) return index;
    const next = this.#rowOf(beyond);
    return Math.min(next.first + index - row.first, next.end - 1);
  }

  #rowOf(index) {
    const day = this.dayOf(index);
    const first = index - ((index - day.first) % this.columns);
    return { first, end: Math.min(first + this.columns, day.end) };
  }

  #rowAt(height) {
    const day = lastWhere(this.days, ({ top }) => top <= height);
    const row = Math.floor((height - day.top - DAY_NAME_PX) / this.pitch);
    return this.#rowOf(clamp(day.first + row * this.columns, day.first, day.end - 1));
  }
}

/** In a list where `test` holds up to some item, that item; the first if it never holds. */
function lastWhere(items, test) {
  let [low, high] = [0, items.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (test(items[middle])) low = middle;
    else high = middle - 1;
  }
  return items[low];
}
