// Choosing which part of a photo fills its frame.

import { button, field } from "../lib/controls.js";
import { clamp, h, percent, setStyle } from "../lib/dom.js";
import { openForm } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { picture } from "../photos/pictures.js";

const MAX_ZOOM = 4;
const KEY_STEP = 0.02;

/** `op` is "crop" for a photo on a page, and "cover_crop" for the one on the cover. */
export function openCrop(session, frame, op = "crop") {
  const commit = session.pin();
  const { crop, photo } = frame;
  const widest = { width: crop.width * frame.zoom, height: crop.height * frame.zoom };
  const view = { x: crop.x + crop.width / 2, y: crop.y + crop.height / 2, zoom: frame.zoom };
  let automatic = false;

  function move(change) {
    Object.assign(view, change);
    const [width, height] = [widest.width / view.zoom, widest.height / view.zoom];
    view.x = clamp(view.x, width / 2, 1 - width / 2);
    view.y = clamp(view.y, height / 2, 1 - height / 2);
    const corner = { left: percent(view.x - width / 2), top: percent(view.y - height / 2) };
    setStyle(outline, { ...corner, width: percent(width), height: percent(height) });
  }

  function onpointerdown(down) {
    const start = { ...view };
    const { width, height } = stage.getBoundingClientRect();
    stage.setPointerCapture(down.pointerId);
    stage.onpointermove = ({ clientX, clientY }) =>
      move({
        x: start.x + (clientX - down.clientX) / width,
        y: start.y + (clientY - down.clientY) / height,
      });
    stage.onlostpointercapture = () => {
      stage.onpointermove = null;
    };
  }

  function onkeydown(event) {
    if (event.key === "Enter") return slider.form.requestSubmit();
    const by = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[
      event.key
    ];
    if (!by) return;
    event.preventDefault();
    move({ x: view.x + by[0] * KEY_STEP, y: view.y + by[1] * KEY_STEP });
  }

  const named = { role: "application", "aria-label": t("crop.hint"), tabindex: 0, autofocus: true };
  const outline = h(".crop-window", { ...named, onkeydown });
  const aspect = frame.width / crop.width / (frame.height / crop.height);
  const stage = h(
    ".crop-stage",
    { onpointerdown, style: { "--aspect": aspect } },
    picture(frame.id, 800),
    outline,
  );
  const oninput = () => move({ zoom: slider.valueAsNumber });
  const slider = h("input", {
    type: "range",
    min: 1,
    max: Math.max(MAX_ZOOM, frame.zoom),
    step: 0.01,
    value: frame.zoom,
    oninput,
  });
  const reset = () => {
    automatic = true;
    slider.form.requestSubmit();
  };
  const submit = () => {
    const edit = { op, photo, ...(automatic ? {} : view) };
    automatic = false;
    return commit(edit);
  };
  move({});
  const controls = h(
    ".row",
    null,
    field(t("crop.zoom"), slider),
    button(t("crop.automatic"), reset, { icon: "sparkle" }),
  );
  openForm(t("frame.crop"), [stage, h("small", null, t("crop.hint")), controls], {
    action: t("save"),
    submit,
    dialogKind: ".wide",
  });
}
