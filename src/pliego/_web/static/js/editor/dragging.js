// Dragging with a mouse, pen or finger. The browser's own drag and drop ignores most touch screens.

import { fill, h, setStyle } from "../lib/dom.js";

const START_PX = 6;
// A finger has to rest this long first, or every scroll would be a drag.
const HOLD_MS = 300;
const SCROLL_ZONE_PX = 60;
const SCROLL_STEP_PX = 14;

/**
 * Makes every `[data-drag]` element under `root` draggable.
 * `lift(source)` is called as the press begins, and returns `aim(element, x)`. That returns
 * `{ element, zone, label, run }` for a target, or nothing.
 */
export function enableDragging(root, scroller, lift) {
  let dragging = false;
  const blockWhileDragging = (event) => dragging && event.preventDefault();
  root.addEventListener("touchmove", blockWhileDragging, { passive: false });
  root.addEventListener("contextmenu", blockWhileDragging);
  root.addEventListener("pointerdown", (down) => {
    const source = down.target.closest("[data-drag]");
    if (!source || down.button !== 0 || !down.isPrimary) return;
    const aim = lift(source);
    const gesture = new AbortController();
    const isTouch = down.pointerType === "touch";
    let pointer = down;
    let drag;
    let moved = false;

    const begin = () => {
      dragging = true;
      drag = startDrag(source, scroller, aim, () => pointer);
    };
    const hold = isTouch && setTimeout(begin, HOLD_MS);
    const end = (dropped) => {
      clearTimeout(hold);
      gesture.abort();
      dragging = false;
      // A finger that only rested has tapped slowly.
      if (moved && drag) swallowClick();
      drag?.finish(dropped && moved);
    };
    const move = (event) => {
      pointer = event;
      moved ||= Math.hypot(event.clientX - down.clientX, event.clientY - down.clientY) > START_PX;
      if (drag || !moved) return;
      if (isTouch) end(false);
      else begin();
    };
    const { signal } = gesture;
    const on = (name, listener) =>
      addEventListener(name, (event) => event.pointerId === down.pointerId && listener(event), {
        signal,
      });
    on("pointermove", move);
    on("pointerup", () => end(true));
    on("pointercancel", () => end(false));
    // Touches stay with the element that they began on, even once a redraw has taken it from `root`.
    down.target.addEventListener("touchmove", blockWhileDragging, { passive: false, signal });
    addEventListener("keydown", (event) => event.key === "Escape" && end(false), { signal });
  });
}

/** Letting go over the source would otherwise count as a click on it. */
function swallowClick() {
  const swallow = (event) => event.stopPropagation();
  addEventListener("click", swallow, { capture: true });
  setTimeout(() => removeEventListener("click", swallow, { capture: true }));
}

function startDrag(source, scroller, aim, pointer) {
  const label = h("span");
  const image = source.querySelector("img");
  const ghost = h(".ghost", null, image && h("img", { src: image.src, alt: "" }), label);
  let target;
  let frame;

  function track() {
    const { clientX: x, clientY: y } = pointer();
    setStyle(ghost, { translate: `${x}px ${y}px` });
    target?.element.removeAttribute("data-aim");
    target = aim(document.elementFromPoint(x, y), x);
    target?.element.setAttribute("data-aim", target.zone);
    if (label.textContent !== (target?.label ?? "")) fill(label, target?.label);
  }

  function animate() {
    const { clientX: x, clientY: y } = pointer();
    const { left, right, top, bottom } = scroller.getBoundingClientRect();
    const direction = (y > bottom - SCROLL_ZONE_PX) - (y < top + SCROLL_ZONE_PX);
    if (x > left && x < right)
      scroller.scrollBy({ top: direction * SCROLL_STEP_PX, behavior: "instant" });
    track();
    frame = requestAnimationFrame(animate);
  }

  function finish(dropped) {
    cancelAnimationFrame(frame);
    track();
    target?.element.removeAttribute("data-aim");
    ghost.remove();
    source.classList.remove("lifted");
    if (dropped) target?.run();
  }

  source.classList.add("lifted");
  document.body.append(ghost);
  animate();
  return { finish };
}
