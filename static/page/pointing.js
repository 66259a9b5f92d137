// Lights the sentence and word under the pointer, caret or focus, and their partners opposite.

import { backdrop, doubtful, refreshBackdrop, rowOf, sentences } from "./panes.js";
import { setTabStop, source, target } from "./panes.js";
import { reveal } from "./scrolling.js";
import { element } from "./setup.js";

const CARET_KEYS = /^(Arrow|Page|Home|End)/;
let litSpans = [];
let lastVisited;

const spanOn = (row, side) => (side === "source" ? row.sourceSpan : row.span);

/** The alignment describes the model's first choice, not an alternative picked in its place. */
const linksOf = (row) =>
  row.sourceSpan && row.span.textContent === row.segment.target ? row.segment.links : [];

function rangeOf(row, link, side) {
  const range = new Range();
  const text = spanOn(row, side).firstChild;
  range.setStart(text, Math.min(link[side][0], text.length));
  range.setEnd(text, Math.min(link[side][1], text.length));
  return range;
}

/** Ranges mark the words without splitting their text, which would undo a selection. */
function light(row, links = []) {
  const spans = [row?.span, row?.sourceSpan].filter(Boolean);
  for (const span of litSpans) span.classList.toggle("lit", spans.includes(span));
  for (const span of spans) span.classList.add("lit");
  litSpans = spans;
  const words = links.flatMap((link) => ["source", "target"].map((on) => rangeOf(row, link, on)));
  CSS.highlights?.set("word", new Highlight(...words));
}

function lightFocused() {
  const chosen = target.querySelector("[aria-expanded='true'], :focus-visible");
  light(chosen && rowOf(chosen));
}

function lightUnderPointer({ clientX: x, clientY: y, buttons }, side) {
  if (buttons) return light();
  refreshBackdrop();
  const row = document.elementsFromPoint(x, y).map(rowOf).find(Boolean);
  if (!row) return lightFocused();
  const covers = ({ left, right, top, bottom, height }) =>
    left <= x && x < right && top - height / 6 <= y && y < bottom + height / 6;
  const pointedAt = (link) => [...rangeOf(row, link, side).getClientRects()].some(covers);
  light(row, linksOf(row).filter(pointedAt));
}

function lightUnderCaret() {
  const caret = source.selectionStart;
  if (caret !== source.selectionEnd) return light();
  refreshBackdrop();
  const row = sentences().findLast(({ sourceSpan, start }) => sourceSpan && start <= caret);
  if (!row || caret > row.start + row.segment.source.length) return light();
  const offset = caret - row.start;
  light(row, linksOf(row).filter(({ source: [from, to] }) => from <= offset && offset <= to));
  reveal(row.span, target);
}

function moveBetweenSentences(event) {
  const spans = sentences().map((row) => row.span);
  const here = spans.indexOf(event.target);
  const [previous, next] = [spans[here - 1], spans[here + 1]];
  const destinations = {
    ArrowLeft: previous,
    ArrowUp: previous,
    ArrowRight: next,
    ArrowDown: next,
    Home: spans[0],
    End: spans.at(-1),
  };
  if (!destinations[event.key] || event.shiftKey || event.altKey) return;
  event.preventDefault();
  destinations[event.key].focus();
}

/** Gives the doubtful sentence after the one last visited, going round at the end. */
export function nextDoubt() {
  const all = sentences();
  const doubts = doubtful();
  return doubts.find((row) => all.indexOf(row) > all.indexOf(lastVisited)) ?? doubts[0];
}

for (const [pane, side] of [[source, "source"], [target, "target"]]) {
  pane.addEventListener("pointermove", (event) => lightUnderPointer(event, side));
  pane.addEventListener("pointerleave", lightFocused);
}
source.addEventListener("input", () => light());
source.addEventListener("click", lightUnderCaret);
source.addEventListener("keyup", (event) => CARET_KEYS.test(event.key) && lightUnderCaret());
source.addEventListener("scroll", () => (backdrop.scrollTop = source.scrollTop));
element("translator").addEventListener("focusout", () => {
  if (!target.querySelector("[aria-expanded='true']")) light();
});
target.addEventListener("keydown", moveBetweenSentences);
target.addEventListener("focusin", (event) => {
  const row = rowOf(event.target);
  if (!row) return;
  lastVisited = row;
  setTabStop(row.span);
  refreshBackdrop();
  light(row);
  if (row.sourceSpan) reveal(row.sourceSpan, source);
});
