// Offers other translations of a chosen sentence.

import { ask } from "./api.js";
import { pick, rowOf, target } from "./panes.js";
import { nextDoubt } from "./pointing.js";
import { element, say, setup } from "./setup.js";

const WANTED = Math.min(4, setup.limits.alternatives);
const WORDS = /([\p{L}\p{N}]+)/u;
const GAP = 8;

const panel = element("alternatives");
const list = element("alternatives-list");
const state = element("alternatives-state");
let current;
let request;

/** Out of its paragraph, a hard-wrapped sentence would be taken for separate lines. */
const unwrapped = (text) => text.replace(/[ \t]*\n[\s>]*/g, " ");

async function open(row) {
  close();
  const { span, segment } = row;
  current = row;
  request = new AbortController();
  span.setAttribute("aria-expanded", "true");
  element("alternatives-doubt").textContent = span.dataset.doubt ? say(span.dataset.doubt) : "";
  offer(row, []);
  state.textContent = say("alternatives_loading");
  panel.showPopover();
  position();
  panel.focus();
  try {
    const fields = { ...row.options, q: unwrapped(segment.source), alternatives: WANTED };
    const reply = await ask("translate", { ...fields, check_language: false }, request.signal);
    const others = [span.textContent, reply.translatedText, ...(reply.alternatives ?? [])];
    const isNew = (text) => unwrapped(text) !== unwrapped(segment.target);
    const texts = [segment.target, ...new Set(others.filter(isNew))];
    state.textContent = texts.length > 1 ? "" : say("alternatives_none");
    if (texts.length > 1) offer(row, texts);
  } catch (error) {
    if (error.name === "AbortError") return;
    state.textContent = error.message;
    if (error.retryInMs) setTimeout(() => current === row && open(row), error.retryInMs);
  }
  position();
  list.querySelector("[aria-checked='true']")?.focus();
}

function close() {
  if (!current) return;
  const { span } = current;
  const hadFocus = panel.contains(document.activeElement);
  current = undefined;
  request.abort();
  span.removeAttribute("aria-expanded");
  panel.hidePopover();
  if (hadFocus) span.focus({ preventScroll: true });
}

function offer(row, texts) {
  const shown = row.span.textContent;
  const buttons = texts.map((text) => {
    const button = document.createElement("button");
    button.tabIndex = -1;
    button.setAttribute("role", "menuitemradio");
    button.setAttribute("aria-checked", text === shown);
    button.lang = row.options.target;
    button.append(...withNewWordsInBold(text, shown));
    button.addEventListener("click", () => {
      pick(row, text);
      close();
    });
    return button;
  });
  list.replaceChildren(...buttons);
  list.hidden = !buttons.length;
}

function withNewWordsInBold(text, shown) {
  const known = new Set(shown.split(WORDS));
  return text.split(WORDS).map((part) => {
    if (known.has(part) || !part.trim()) return part;
    const bold = document.createElement("b");
    bold.textContent = part;
    return bold;
  });
}

/** Under the sentence, or above it if it fits better there. */
function position() {
  const sentence = current.span.getBoundingClientRect();
  const pane = target.getBoundingClientRect();
  const [left, width] = [pane.left + GAP, pane.width - 2 * GAP];
  Object.assign(panel.style, { width: `${width}px`, left: `${left}px`, maxHeight: "" });
  const above = Math.max(sentence.top, pane.top) - GAP;
  const below = Math.min(sentence.bottom, pane.bottom) + GAP;
  const fitsBelow = innerHeight - below - GAP >= Math.min(panel.offsetHeight, above - GAP);
  panel.style.maxHeight = `${(fitsBelow ? innerHeight - below : above) - GAP}px`;
  panel.style.top = `${fitsBelow ? below : above - panel.offsetHeight}px`;
}

target.addEventListener("click", (event) => {
  const row = rowOf(event.target);
  // Dragging over the text selects it and chooses nothing.
  if (!row || !getSelection().isCollapsed || row === current) close();
  else open(row);
});
target.addEventListener("keydown", (event) => {
  const row = rowOf(event.target);
  if (!row || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  open(row);
});
element("doubts").addEventListener("click", () => {
  const row = nextDoubt();
  row.span.focus();
  open(row);
});
panel.addEventListener("keydown", (event) => {
  const buttons = [...list.children];
  const here = buttons.indexOf(event.target);
  const next = { ArrowDown: here + 1, ArrowUp: here - 1, Home: 0, End: -1 }[event.key];
  if (next !== undefined) buttons.at(next % buttons.length)?.focus();
  else if (["Escape", "Tab"].includes(event.key)) close();
  else return;
  event.preventDefault();
});
addEventListener("pointerdown", (event) => {
  if (!panel.contains(event.target) && event.target !== current?.span) close();
});
addEventListener("scroll", (event) => current && event.target !== panel && position(), true);
addEventListener("resize", () => current && position());
// A newer translation may take the sentence away.
new MutationObserver(() => {
  if (current?.span.isConnected) position();
  else close();
}).observe(target, { childList: true });
