// Decides when to translate, and keeps the right pane in step with the left.

import { stream } from "./api.js";
import { choices } from "./choices.js";
import { glossaryTerms } from "./glossary.js";
import { doubtful, forgetPicks, show, source, target } from "./panes.js";
import { Problem } from "./problem.js";
import { followSource } from "./scrolling.js";
import { Arrivals, compare, filler } from "./segments.js";
import { announce, element, say, setup } from "./setup.js";
import { hideNotice, setProgress, setState, showNotice } from "./status.js";

const PAUSE_MS = 300;
const SURROGATE_PAIRS = /[\ud800-\udbff][\udc00-\udfff]/g;

/** What the right pane shows, and the options that it was translated with. */
let shown = { segments: [], options: {} };
/** The request in flight: its AbortController, and the segments that it has made good so far. */
let work;
let timer;
let composing = false;
let anyLanguage = false;
let problemKind;

/** Shows the count in code points, as the server counts, and says whether it is over the limit. */
function count() {
  const text = source.value;
  const total = text.length - (text.match(SURROGATE_PAIRS)?.length ?? 0);
  const limit = setup.limits.characters;
  element("count-value").textContent = say("count", { count: total, limit });
  element("count").classList.toggle("over", total > limit);
  element("clear").hidden = !text;
  return total > limit;
}

function display(segments, options) {
  shown = { segments, options };
  show(segments, options);
  target.classList.remove("outdated");
}

function cancel() {
  clearTimeout(timer);
  work?.request.abort();
  work = problemKind = undefined;
}

export async function translate() {
  if (composing) return;
  cancel();
  const overLimit = count();
  if (!source.value.trim()) return empty();
  if (overLimit) return halt(new Problem("over_limit", { limit: setup.limits.characters }));
  const text = source.value;
  try {
    await fill(text, { ...choices(), glossary: glossaryTerms() });
  } catch (error) {
    if (error.name !== "AbortError") halt(Problem.from(error));
    return;
  }
  work = undefined;
  hideNotice();
  setState(text === source.value ? "done" : "edited");
  const doubts = doubtful().length;
  announce(doubts ? `${say("ready")} ${say("doubts", { count: doubts })}` : say("ready"));
}

/** Sends only the paragraphs that changed, and shows their sentences as they arrive. */
async function fill(text, options) {
  const sameOptions = JSON.stringify(options) === JSON.stringify(shown.options);
  const { before, stale, after, changed } = compare(sameOptions ? shown.segments : [], text);
  if (!changed.trim()) return display([...before, filler(changed, changed), ...after], options);

  const arrivals = new Arrivals(changed, stale);
  const good = () => [...before, ...arrivals.segments];
  const request = new AbortController();
  work = { request, good, options };
  setState("working");
  if (!sameOptions) target.classList.add("outdated");
  const fields = { ...options, q: changed, details: true, check_language: !anyLanguage };
  for await (const lines of stream("translate", fields, request.signal)) {
    if (!lines.length) continue;
    for (const line of lines) arrivals.add(line);
    hideNotice();
    setProgress(lines.at(-1).progress ?? 1);
    display([...good(), ...arrivals.pending, ...after], options);
  }
}

function empty() {
  display([], {});
  hideNotice();
  setState("empty");
  anyLanguage = false;
}

function halt(problem) {
  const { kind, message, retryInMs } = problem;
  cancel();
  problemKind = kind;
  target.classList.add("outdated");
  setState("halted");
  if (retryInMs) timer = setTimeout(translate, retryInMs);
  if (kind.startsWith("key_")) hideNotice();
  else if (kind === "over_limit") showNotice(message);
  else if (kind === "wrong_language") showNotice(message, { label: say("anyway"), run: insist });
  else showNotice(message, { label: say("retry"), run: translate, signIn: kind === "signed_out" });
}

function insist() {
  anyLanguage = true;
  translate();
}

function stop() {
  if (work) display(work.good(), work.options);
  cancel();
  setState("halted");
  showNotice(say("stopped"), { label: say("resume"), run: translate });
  element("notice-action").focus();
}

function afterPause() {
  clearTimeout(timer);
  // A paste is read from its start, but typing is followed.
  timer = setTimeout(() => translate().then(followSource), PAUSE_MS);
}

function clear() {
  source.focus();
  source.select();
  // Unlike setting the value, this can be undone.
  if (!document.execCommand("delete")) source.value = "";
  forgetPicks();
  translate();
}

source.addEventListener("input", ({ inputType = "" }) => {
  count();
  if (target.dataset.state === "done") setState("edited");
  if (composing) return;
  if (inputType.startsWith("insertFrom") || !source.value) translate();
  else afterPause();
});
source.addEventListener("compositionstart", () => {
  composing = true;
  clearTimeout(timer);
});
source.addEventListener("compositionend", () => {
  composing = false;
  afterPause();
});
source.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  translate();
});
element("stop").addEventListener("click", stop);
element("clear").addEventListener("click", clear);
// Coming back from the sign-in tab, or back on the network, is a good moment to try again.
addEventListener("focus", () => problemKind === "signed_out" && translate());
addEventListener("online", () => problemKind === "unreachable" && translate());
