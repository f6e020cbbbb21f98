// The bar that floats over the book: what to do with the picked photo, or where a carried one goes.

import { button, iconButton } from "../lib/controls.js";
import { fill, h } from "../lib/dom.js";
import { menuButton } from "../lib/overlays.js";
import { t } from "../lib/words.js";
import { carry, editAndTell, editCaption, view } from "./actions.js";
import { openCrop } from "./crop.js";

export function createFrameBar(session) {
  const bar = h(".action-bar", { role: "group", "aria-label": t("frame.actions") });
  const prompt = h("p", { role: "status" });
  const cancel = button(t("cancel"), () => session.set("carrying", null));
  const remove = () =>
    editAndTell(session, { op: "remove", photos: [session.picked] }, t("frame.removed"));
  const edits = [
    button(t("frame.crop"), () => openCrop(session, session.pickedFrame), {
      icon: "crop",
      "aria-keyshortcuts": "C",
    }),
    button(t("frame.move"), () => carry(session, { photos: [session.picked] }), {
      icon: "swap",
      "aria-keyshortcuts": "M",
    }),
    button(t("text.caption"), () => editCaption(session, session.pickedFrame), {
      icon: "text",
      "aria-keyshortcuts": "T",
    }),
    button(t("frame.remove"), remove, { icon: "trash" }),
  ];
  const more = menuButton(t("more"), () => menu(session, session.picked));
  const close = iconButton("close", t("close"), () => session.set("picked", null));

  function render() {
    const { carrying, picked } = session;
    bar.hidden = !carrying && !picked;
    if (carrying) {
      fill(
        prompt,
        t(carrying.page ? "move.page_prompt" : "move.photo_prompt", {
          count: carrying.photos?.length,
        }),
      );
      fill(bar, prompt, cancel);
    } else if (picked) {
      const { locked } = session.book.pages[session.pageOf(picked) - 1];
      for (const edit of edits) edit.disabled = locked;
      fill(bar, edits, more, close);
    }
  }

  session.on("picked carrying book", render);
  render();
  return bar;
}

function menu(session, photo) {
  const enlarge = (to) => ({
    label: t(`frame.${to}`),
    icon: "expand",
    run: () => session.edit({ op: "enlarge", photo, to }),
  });
  return [
    {
      label: t("frame.view"),
      icon: "photo",
      run: () => view(session, [session.photos.get(photo)], 0),
    },
    ...["bigger", "page", "spread"].map(enlarge),
    {
      label: t("frame.cover"),
      icon: "book",
      run: () => editAndTell(session, { op: "cover", photo }, t("frame.cover_set")),
    },
  ];
}
