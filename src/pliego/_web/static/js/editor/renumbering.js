// Pages have no ids, and a number only holds for one revision. This finds a page in a later one.

/** The number that page `number` of the pages `before` has `after`. Nothing if that is in doubt. */
export function followPage(before, after, number) {
  if (before === after) return number;
  const [was, now] = [before.map(contentOf), after.map(contentOf)];
  const isOnce = (list, content) =>
    list.includes(content) && list.indexOf(content) === list.lastIndexOf(content);
  const sure = (at) => {
    if (at < 0 || at >= was.length) return at < 0 ? -1 : now.length;
    if (isOnce(was, was[at]) && isOnce(now, was[at])) return now.indexOf(was[at]);
  };
  const at = number - 1;
  if (sure(at) !== undefined) return sure(at) + 1;

  // It has changed, or has a twin. Its place tells, if no page came or went around it,
  // or if pages only came behind it.
  let [low, high] = [at, at];
  while (sure(low) === undefined) low--;
  while (sure(high) === undefined) high++;
  const grown = sure(high) - sure(low) - (high - low);
  const isIntact = was
    .slice(low + 1, at + 1)
    .every((one, step) => one === now[sure(low) + 1 + step]);
  if (grown < 0 || (grown > 0 && !isIntact)) return;
  const [{ photos }, page] = [before[at], after[sure(low) + at - low]];
  if (!photos.length || photos.some((photo) => page.photos.includes(photo))) return page.number;
}

/** The edit with `renumber` applied to each page that it names. */
export function renumbered(edit, renumber) {
  const result = { ...edit };
  for (const name of ["page", "to", "after"])
    if (Number.isInteger(edit[name])) result[name] = renumber(edit[name]);
  if (Array.isArray(edit.pages)) result.pages = edit.pages.map(renumber);
  return result;
}

const contentOf = ({ photos, frames, title, subtitle, caption, continued }) =>
  JSON.stringify(
    frames.length ? [photos.toSorted(), continued && frames[0].photo] : [title, subtitle, caption],
  );
