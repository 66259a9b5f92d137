// Draws segments: as sentences in the right pane, and as a backdrop under the textarea on the left.

import { sourceOf } from "./segments.js";
import { element, say } from "./setup.js";

export const source = element("source");
export const target = element("target");
export const backdrop = element("backdrop");

/** What is on show, in order: { segment, lead, span, choice, sourceSpan, start }, by key. */
let rows = new Map();
/** The reader's own choices of alternative. */
const picks = new Map();
const rowsBySpan = new WeakMap();
let backdropText = null;

export const rowOf = (span) => rowsBySpan.get(span);

export const sentences = () => [...rows.values()].filter((row) => row.segment.source);

export const doubtful = () => sentences().filter((row) => row.span.dataset.doubt);

/** How much of the text is on show, which is less than all of it while it streams. */
export function translatedShare() {
  const length = [...rows.values()].reduce((sum, row) => sum + sourceOf(row.segment).length, 0);
  return Math.min(1, length / source.textLength) || 1;
}

/** Changes only the nodes that differ, so the rest keep their focus and selection. */
export function show(segments, options) {
  const previous = rows;
  const seen = new Map();
  rows = new Map();
  for (const segment of segments) {
    seen.set(segment.source, (seen.get(segment.source) ?? 0) + 1);
    const key = `${seen.get(segment.source)} ${segment.source}`;
    const row = previous.get(key) ?? newRow(segment);
    const choice = `${options.model} ${options.formality} ${key}`;
    Object.assign(row, { segment, options, choice });
    rows.set(key, row);
    fill(row);
  }
  place([...rows.values()].flatMap(({ lead, span }) => [lead, span]));
  backdropText = null;
  if (!target.querySelector("[tabindex='0']")) setTabStop(sentences()[0]?.span ?? target);
  countDoubts();
}

export function pick(row, text) {
  if (text === row.segment.target) picks.delete(row.choice);
  else picks.set(row.choice, text);
  fill(row);
  countDoubts();
}

export function forgetPicks() {
  picks.clear();
}

/** The pane is one stop for the Tab key, however many sentences it has. */
export function setTabStop(stop) {
  for (const other of [target, ...target.querySelectorAll("[tabindex='0']")]) other.tabIndex = -1;
  stop.tabIndex = 0;
}

/** Drawn only when someone points, so that typing does not lay a long text out twice. */
export function refreshBackdrop() {
  const text = source.value;
  if (backdropText !== text) {
    const content = document.createDocumentFragment();
    let position = 0;
    for (const row of rows.values()) row.sourceSpan = null;
    for (const row of rows.values()) {
      const { segment } = row;
      if (!text.startsWith(sourceOf(segment), position)) break;
      row.start = position + segment.lead.length;
      row.sourceSpan = sentenceSpan(row);
      row.sourceSpan.textContent = segment.source;
      content.append(segment.lead, row.sourceSpan);
      position += sourceOf(segment).length;
    }
    backdrop.replaceChildren(content, text.slice(position));
    backdropText = text;
  }
  backdrop.scrollTop = source.scrollTop;
}

function sentenceSpan(row) {
  const span = document.createElement("span");
  span.className = "sentence";
  rowsBySpan.set(span, row);
  return span;
}

function newRow(segment) {
  const row = { lead: new Text(), span: document.createElement("span") };
  if (segment.source) {
    row.span = sentenceSpan(row);
    row.span.tabIndex = -1;
    row.span.setAttribute("role", "button");
    row.span.setAttribute("aria-haspopup", "dialog");
  }
  return row;
}

function fill({ segment, choice, lead, span }) {
  const text = picks.get(choice) ?? segment.target;
  if (lead.data !== segment.targetLead) lead.data = segment.targetLead;
  if (span.textContent !== text) span.textContent = text;
  const doubt = segment.status === "ok" || picks.has(choice) ? undefined : segment.status;
  if (span.dataset.doubt === doubt) return;
  if (doubt) {
    span.dataset.doubt = doubt;
    span.setAttribute("aria-description", say(doubt));
  } else {
    delete span.dataset.doubt;
    span.removeAttribute("aria-description");
  }
}

function place(nodes) {
  const wanted = new Set(nodes);
  for (const node of [...target.childNodes]) if (!wanted.has(node)) node.remove();
  let next = target.firstChild;
  for (const node of nodes) {
    if (node === next) next = next.nextSibling;
    else target.insertBefore(node, next);
  }
}

function countDoubts() {
  const count = doubtful().length;
  element("doubts").hidden = !count;
  element("doubts").textContent = say("doubts", { count });
}
