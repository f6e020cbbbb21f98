// The open album: its photos, its book, and what the user has picked. Views listen for changes.

import { ApiError, call, get } from "../lib/api.js";
import { toast, toastError } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { Details } from "./details.js";
import { followPage, renumbered } from "./renumbering.js";

const CONFLICT = 409;

/**
 * Fires "photos", "book", "selection", "picked" and "carrying" when those change. Views also ask
 * each other through it to "reveal" a page, show a "pane", "say" a message or "compose" one.
 */
export class Session extends EventTarget {
  /** `{ id, number, day }` by album number, in order of time. `details` has the rest. */
  photos = new Map();
  details = new Details(this);
  /** Numbers of the photos that are ticked in the tray. */
  selection = new Set();
  /** Number of the photo that is picked on a page, or null. */
  picked = null;
  /** `{ photos }`, or `{ page }` from `follow`, while the user chooses where it goes, or null. */
  carrying = null;
  /** Whether a chat turn, which may change the book, is under way. */
  chatting = false;
  #people = {};
  #pages = new Map();
  #queue = Promise.resolve();

  constructor(albumId, signal) {
    super();
    this.albumId = albumId;
    this.path = `/albums/${albumId}`;
    this.signal = signal;
  }

  async load() {
    const paths = [this.path, `${this.path}/book`, "/catalogue"];
    const [album, book, catalogue] = await Promise.all([...paths.map(get), this.loadPhotos()]);
    Object.assign(this, { album, catalogue });
    this.#setBook(book);
  }

  async loadPhotos() {
    const { ids, numbers, days, people } = await get(`${this.path}/index`);
    const before = [...this.photos.keys()];
    const photos = new Map();
    for (const { day, photos: count } of days) {
      for (let at = photos.size, end = at + count; at < end; at++)
        photos.set(numbers[at], { id: ids[at], number: numbers[at], day });
    }
    this.photos = photos;
    this.#people = people;
    this.details.outdate();
    this.emit("photos");
    if (before.every((number) => this.photos.has(number))) return;
    // Photos that left the album left their pages too, without a new revision.
    this.set("selection", new Set([...this.selection].filter((number) => this.photos.has(number))));
    this.refresh().catch(toastError);
  }

  on(names, listener) {
    for (const name of names.split(" ")) {
      this.addEventListener(name, (event) => listener(event.detail), { signal: this.signal });
    }
  }

  emit(name, detail) {
    this.dispatchEvent(new CustomEvent(name, { detail }));
  }

  set(name, value) {
    this[name] = value;
    this.emit(name);
  }

  /** The number of the page that a photo is on, or undefined. */
  pageOf(number) {
    return this.#pages.get(number);
  }

  /** The frame of the picked photo, if there is one. */
  get pickedFrame() {
    const page = this.book.pages[this.pageOf(this.picked) - 1];
    return page?.frames.find(({ photo }) => photo === this.picked);
  }

  /** A function that gives the number which this page has by then, or undefined if it is gone. */
  follow(number) {
    const { pages } = this.book;
    return () => followPage(pages, this.book.pages, number);
  }

  /** Everyone who is tagged in any of these photos. */
  peopleIn(numbers) {
    const asked = new Set(numbers);
    const isIn = (name) => this.#people[name].some((number) => asked.has(number));
    return Object.keys(this.#people).filter(isIn);
  }

  /** Applies edits as one undo step. Resolves to the change, or to nothing after showing the error. */
  edit(...edits) {
    return this.change("edits", { edits }).catch(toastError);
  }

  /**
   * An `edit` for a dialog. It is tied to the book as it is now, so that what another window does
   * while the dialog is open is refused once, with a message, instead of being overwritten.
   */
  pin() {
    const seen = this.book;
    // A change of this window's that is still under way is no conflict.
    let revision = this.#inTurn(() => this.book.revision);
    return async (...edits) =>
      this.change("edits", { edits, revision: await revision }, seen).finally(() => {
        revision = this.book.revision;
      });
  }

  /**
   * Posts to `book/<action>`, after any change that is still under way. The edits count pages as in
   * the book `seen`, and follow them to where they are by then.
   */
  change(action, body = {}, seen = this.book) {
    const renumber = (number) => {
      const now = followPage(seen.pages, this.book.pages, number);
      if (!now) throw new ApiError(CONFLICT, t("editor.page_gone"));
      return now;
    };
    return this.#inTurn(async () => {
      const edits = body.edits?.map((edit) => renumbered(edit, renumber));
      const request = { revision: this.book.revision, ...body, edits };
      try {
        const change = await call("POST", `${this.path}/book/${action}`, request);
        const touchesPeople = [...(edits ?? []).map((edit) => edit.op), this.book[action]];
        this.#setBook(change.book);
        if (touchesPeople.includes("tag")) await this.loadPhotos();
        return change;
      } catch (error) {
        if (error.status !== CONFLICT) throw error;
        this.#setBook(await get(`${this.path}/book`));
        throw new ApiError(CONFLICT, t("editor.conflict"));
      }
    });
  }

  /** Catches up with the stored book, whose revision is given if known. */
  refresh(revision) {
    return this.#inTurn(async () => {
      if (revision === this.book.revision) return;
      const book = await get(`${this.path}/book`);
      const changed = book.revision !== this.book.revision;
      this.#setBook(book);
      if (changed && !this.chatting) toast(t("editor.changed_elsewhere"));
      if (changed) await this.loadPhotos();
    });
  }

  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  #setBook(book) {
    this.book = book;
    this.#pages = new Map(
      book.pages.flatMap((page) => page.photos.map((photo) => [photo, page.number])),
    );
    if (!this.#pages.has(this.picked)) this.picked = null;
    this.emit("book");
    if (this.carrying?.page && !this.carrying.page()) this.set("carrying", null);
  }
}
