// A photo at full size, with what is known about it and the other frames of its burst.

import { get } from "../lib/api.js";
import { button, iconButton } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { showModal, toastError } from "../lib/overlays.js";
import { formatMoment, language, t } from "../lib/words.js";
import { contents, fileName, photoName, picture } from "./pictures.js";

const SWIPE_PX = 50;

/**
 * `photos` is an array, or has a `length` and an `at(index)` that resolves to the photo if it is
 * still there. `actions(photo)` lists `{ label, icon, kind, run }`; `note(photo)` resolves to a remark.
 */
export function openViewer(photos, index, { albumId, actions, note }) {
  const stage = h(".stage");
  const facts = h(".facts", { "aria-live": "polite" });
  const frames = h(".frames");
  const buttons = h(".row");
  const previous = iconButton("back", t("previous"), () => step(-1));
  const next = iconButton("next", t("next"), () => step(1));
  const close = iconButton("close", t("close"), () => dialog.close(), { autofocus: true });
  const dialog = h(
    "dialog.viewer",
    { "aria-label": t("photo.enlarged"), onkeydown },
    h(".stage-area", null, stage, close, photos.length > 1 && [previous, next]),
    h(".details", { tabindex: 0 }, facts, frames, buttons),
  );

  function step(by) {
    index = (index + by + photos.length) % photos.length;
    open(index).catch(toastError);
  }

  async function open(position) {
    const photo = await photos.at(position);
    if (!photo || position !== index) return;
    show(photo);
    await loadBurst(photo, position);
  }

  function show(photo) {
    fill(stage, picture(photo.id, innerWidth, { alt: photoName(photo), loading: "eager" }));
    const remark = h("p.note");
    fill(facts, describe(photo, remark));
    if (photo.place && language !== "en") translatePlace(photo, remark).catch(toastError);
    note?.(photo).then((text) => fill(remark, text), toastError);
    fill(buttons, actions(photo).filter(Boolean).map(actionButton));
    for (const frame of frames.querySelectorAll("button")) {
      frame.ariaCurrent = String(Number(frame.dataset.id) === photo.id);
    }
  }

  async function translatePlace(photo, remark) {
    const place = (await get(`/photos/${photo.id}/place`)).join(", ");
    if (remark.isConnected) fill(facts, describe({ ...photo, place }, remark));
  }

  function actionButton({ label, run, ...rest }) {
    const onclick = () => {
      dialog.close();
      run();
    };
    return button(label, onclick, rest);
  }

  async function loadBurst(photo, position) {
    fill(frames);
    if (photo.burst === null) return;
    const burst = await get(`/photos/${photo.id}/burst${albumId ? `?album=${albumId}` : ""}`);
    if (position !== index || burst.length < 2) return;
    const thumbs = burst.map((frame) => {
      const onclick = () => show(frame.id === photo.id ? photo : frame);
      const state = { "data-id": frame.id, "aria-current": String(frame.id === photo.id) };
      const attributes = { onclick, "aria-label": photoName(frame), ...state };
      return h("button.thumb", attributes, picture(frame.id, 80));
    });
    fill(frames, h("h3", null, t("photo.burst")), h(".row", null, thumbs));
  }

  function onkeydown({ key }) {
    if (key === "ArrowLeft") step(-1);
    if (key === "ArrowRight") step(1);
  }

  let startX;
  stage.addEventListener("pointerdown", (event) => {
    startX = event.clientX;
  });
  stage.addEventListener("pointerup", ({ clientX }) => {
    if (Math.abs(clientX - startX) > SWIPE_PX) step(Math.sign(startX - clientX));
  });

  step(0);
  showModal(dialog);
}

function describe(photo, remark) {
  const rows = {
    why: photo.why,
    taken: photo.taken && formatMoment(photo.taken),
    place: photo.place,
    people: photo.people.join(", "),
    caption: photo.caption,
    description: photo.description,
    file: `${fileName(photo)} · ${photo.width} × ${photo.height}`,
  };
  const known = Object.entries(rows).filter(([, value]) => value);
  return [
    h("h2", null, photo.number ? t("photo.number", photo) : (photo.place ?? contents(photo))),
    remark,
    h(
      "dl",
      null,
      known.map(([key, value]) => [h("dt", null, t(`photo.${key}`)), h("dd", null, value)]),
    ),
  ];
}
