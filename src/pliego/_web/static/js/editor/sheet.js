// One page or cover, drawn from the geometry that the PDF uses too. Lengths arrive in millimetres.

import { h, percent } from "../lib/dom.js";
import { picture } from "../photos/pictures.js";

const SVG = "http://www.w3.org/2000/svg";
const WIDEST_PAGE_PX = 560;
// Text fonts draw the two halves of a flag as boxed letters. `fonts.py` has the same rule.
const ALL_BUT_FLAGS = "U+0-1F1E5, U+1F200-10FFFF";
const declared = new Set();

/** Declares the themes' fonts. The browser fetches only those that a page uses. */
export function loadFonts(fonts) {
  for (const { family, file, style } of fonts.filter(({ file }) => !declared.has(file))) {
    const source = `url("/api/fonts/${encodeURIComponent(file)}")`;
    const unicodeRange = family === "Noto Emoji" ? undefined : ALL_BUT_FLAGS;
    document.fonts.add(new FontFace(family, source, { weight: "100 900", style, unicodeRange }));
    declared.add(file);
  }
}

/** `frameAttributes(frame)` makes each photo a control; `onText(text)` handles a click on words. */
export function drawSheet(book, sheet, { frameAttributes, onText }) {
  const box = ({ x, y, width, height }) => ({
    left: percent(x / book.width),
    top: percent(y / book.height),
    width: percent(width / book.width),
    height: percent(height / book.height),
  });
  const pixelsPerMm = Math.min(innerWidth / 2, WIDEST_PAGE_PX) / book.width;
  const shapes = sheet.shapes.map((shape) =>
    h(".shape", { style: { ...box(shape), background: shape.fill } }),
  );
  const frames = sheet.frames.map((frame) => {
    const style = { ...box(frame), "--on-page": insetToPage(book, frame) };
    const attributes = { style, ...frameAttributes(frame) };
    return h("button.frame", attributes, croppedPicture(frame, pixelsPerMm));
  });
  const style = { background: sheet.paper, "aspect-ratio": book.width / book.height };
  return h(".paper", { style }, shapes, frames, drawTexts(book, sheet.texts, onText));
}

/** A frame may run off the page. Its selection ring goes around the part that shows. */
function insetToPage(book, { x, y, width, height }) {
  const past = [
    -y / height,
    (x + width - book.width) / width,
    (y + height - book.height) / height,
    -x / width,
  ];
  return past.map((share) => percent(Math.max(0, share))).join(" ");
}

function croppedPicture({ id, width, height, crop }, pixelsPerMm) {
  const style = {
    left: percent(-crop.x / crop.width),
    top: percent(-crop.y / crop.height),
    width: percent(1 / crop.width),
    height: percent(1 / crop.height),
  };
  return picture(id, Math.max(width / crop.width, height / crop.height) * pixelsPerMm, { style });
}

function drawTexts(book, texts, onText) {
  const svg = svgElement("svg", { viewBox: `0 0 ${book.width} ${book.height}`, class: "words" });
  for (const text of texts) {
    const group = svgElement("g", {
      class: text.role,
      fill: text.colour,
      "font-family": text.fonts.map((family) => `"${family}"`).join(", "),
      "font-size": text.size,
      "font-style": text.italic ? "italic" : "normal",
      "font-weight": text.weight,
      "letter-spacing": text.tracking,
      "text-anchor": text.anchor,
    });
    for (const line of text.lines) {
      group.appendChild(svgElement("text", { x: line.x, y: line.y })).append(line.text);
    }
    if (text.overflows) {
      const { x, y, width, height } = text;
      group.append(svgElement("rect", { class: "overflow", x, y, width, height }));
    }
    if (text.role !== "page_number") group.addEventListener("click", () => onText(text));
    svg.append(group);
  }
  return svg;
}

function svgElement(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}
