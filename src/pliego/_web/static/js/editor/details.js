// All that is known of an album's photos, fetched only for those that are shown.

import { get } from "../lib/api.js";

const PER_REQUEST = 200;

export class Details {
  #session;
  #known = new Map();
  #requests = new Map();

  constructor(session) {
    this.#session = session;
  }

  /** What has been loaded of a photo, if anything. */
  of(number) {
    return this.#known.get(number);
  }

  /** Resolves once `of` is up to date for these numbers. */
  async load(numbers) {
    const lacking = numbers.filter((number) => !this.#requests.has(number));
    for (let at = 0; at < lacking.length; at += PER_REQUEST)
      this.#request(lacking.slice(at, at + PER_REQUEST));
    await Promise.all(numbers.map((number) => this.#requests.get(number)));
  }

  /** The next `load` asks again. Until then, what is known still shows. */
  outdate() {
    this.#requests = new Map();
  }

  #request(numbers) {
    const requests = this.#requests;
    const query = new URLSearchParams(numbers.map((number) => ["number", number]));
    const keep = (photos) => {
      if (requests !== this.#requests) return this.load(numbers);
      for (const photo of photos) this.#known.set(photo.number, photo);
    };
    const forget = (error) => {
      for (const number of numbers) requests.delete(number);
      throw error;
    };
    const request = get(`${this.#session.path}/photos?${query}`).then(keep, forget);
    for (const number of numbers) requests.set(number, request);
  }
}
