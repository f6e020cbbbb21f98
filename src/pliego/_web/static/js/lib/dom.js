// Building elements. Strings only ever become text nodes, so nobody's words can turn into markup.

const BATCH = 40;

/**
 * `h("button.primary", { onclick, "aria-label": name }, child, ...)`.
 * Attributes and children that are null, undefined or false are left out.
 */
export function h(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (isAbsent(value)) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name === "style") setStyle(element, value);
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

export function setStyle(element, properties) {
  for (const [name, value] of Object.entries(properties)) element.style.setProperty(name, value);
}

/** Replace the children. Those that stay are not touched, so they keep focus and scroll position. */
export function fill(element, ...children) {
  const wanted = present(children).map((child) =>
    child instanceof Node ? child : new Text(child),
  );
  const staying = new Set(wanted);
  for (const child of [...element.childNodes]) if (!staying.has(child)) child.remove();
  let next = element.firstChild;
  for (const child of wanted) {
    if (child === next) next = next.nextSibling;
    else element.insertBefore(child, next);
  }
}

/** Returns `(items, keyOf, build) => elements`, which builds only for keys that the last call lacked. */
export function recycler() {
  let known = new Map();
  return (items, keyOf, build) => {
    const previous = known;
    known = new Map();
    return items.map((item, index) => {
      const key = keyOf(item, index);
      known.set(key, previous.get(key) ?? build(item, index));
      return known.get(key);
    });
  };
}

/** An invisible marker that calls `action` once, shortly before it scrolls into view. */
function whenNear(action, tag = "div") {
  const marker = h(`${tag}.marker`);
  const observer = new IntersectionObserver(
    (entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      marker.remove();
      action();
    },
    { rootMargin: "800px", scrollMargin: "800px" },
  );
  observer.observe(marker);
  return marker;
}

/** Appends an element for each item, a batch at a time as the user scrolls towards them. */
export function appendGradually(parent, items, build, from = 0) {
  const to = from + BATCH;
  parent.append(...items.slice(from, to).map((item, index) => build(item, from + index)));
  if (to < items.length) {
    const more = () => appendGradually(parent, items, build, to);
    parent.append(whenNear(more, parent.lastChild.localName));
  }
  return parent;
}

/** Consecutive items with the same key, as `{ key, items }`. */
export function runs(items, keyOf) {
  const found = [];
  for (const item of items) {
    const key = keyOf(item);
    if (!found.length || found.at(-1).key !== key) found.push({ key, items: [] });
    found.at(-1).items.push(item);
  }
  return found;
}

export const percent = (share) => `${share * 100}%`;

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Whether a key press belongs to a text field or an open dialog, and so is no shortcut. */
export const isTyping = (event) =>
  Boolean(event.target.closest?.("input, textarea, select, dialog"));

const isAbsent = (value) => value === null || value === undefined || value === false;

const present = (children) => children.flat(Infinity).filter((child) => !isAbsent(child));
