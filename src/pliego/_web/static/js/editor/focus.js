// Keeps the keyboard's place when the control that it is on is redrawn, hidden or removed.

const PASSING = "dialog, .menu, .toast";

const isUsable = (element) => element?.checkVisibility() && !element.disabled;
const all = (selector, root = document) => [...(root?.querySelectorAll(selector) ?? [])];
const framesOf = (photo, root) => all(`.frame[data-photo="${photo}"]`, root);
const leafOf = (number) => document.querySelector(`[data-page="${number}"]`);
const controlsOf = (leaf) => all(".page-tools > button", leaf).reverse();
const focusFirst = (elements) => elements.find(isUsable)?.focus({ preventScroll: true });

export const focusPhoto = (photo) => focusFirst(framesOf(photo));

export const focusPage = (number) => focusFirst(controlsOf(leafOf(number)));

export function keepFocus(session, editor) {
  let last;
  // Each lists where the keyboard may go back to, the best first.
  let outsideBook = () => [];
  let inBook = () => [];

  function remember({ target }) {
    last = target;
    if (target.closest(PASSING) || !editor.contains(target)) return;
    const spot = target.closest(".action-bar") ? framesOf(session.picked)[0] : target;
    if (spot?.closest(".leaf")) inBook = nearInBook(session, spot);
    const part = target.closest(".tray, .reply");
    outsideBook = () => [target, ...all('.tile[tabindex="0"]', part), ...all("button", part)];
  }

  function rescue() {
    if (!last || isUsable(last) || document.querySelector("dialog[open]")) return;
    focusFirst([...outsideBook(), ...inBook(), ...all(".spreads button", editor)]);
  }

  document.addEventListener("focusin", remember, { signal: session.signal });
  const changes = new MutationObserver(rescue);
  const attributeFilter = ["hidden", "disabled", "data-carrying"];
  changes.observe(document.body, { subtree: true, childList: true, attributeFilter });
  session.signal.addEventListener("abort", () => changes.disconnect());
}

/** The same control wherever its photo or page has gone, and then its neighbours. */
function nearInBook(session, element) {
  const { photo, focus: name } = element.dataset;
  const leaf = element.closest(".leaf");
  const number = Number(leaf.dataset.page);
  if (!number) return () => all(`.leaf.cover [data-focus="${name}"]`);
  const numberNow = session.follow(number);
  const photos = all(".frame", leaf).map((frame) => frame.dataset.photo);
  const at = photos.indexOf(photo);
  const beside = photo ? [...photos.slice(at + 1), ...photos.slice(0, at).reverse()] : [];
  return () => {
    const page = leafOf(numberNow() ?? Math.min(number, session.book.pages.length));
    return [
      ...all(`[data-focus="${name}"]`, page),
      ...framesOf(photo, page),
      ...framesOf(photo),
      ...beside.flatMap((other) => framesOf(other, page)),
      ...controlsOf(page),
    ];
  };
}
