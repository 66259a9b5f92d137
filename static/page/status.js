// How the translation is going: progress, or a notice with a way forward.

import { source, target } from "./panes.js";
import { element } from "./setup.js";

/** A reply quicker than this needs no progress bar. */
const PATIENCE_MS = 400;

const [notice, action, working] = ["notice", "notice-action", "working"].map(element);
let patience;

/** `state` is empty, working, done, edited (since it was done) or halted. */
export function setState(state) {
  target.dataset.state = state;
  target.setAttribute("aria-busy", state === "working");
  clearTimeout(patience);
  if (state === "working") {
    element("progress").removeAttribute("value");
    patience = setTimeout(showProgress, PATIENCE_MS);
  } else {
    hide(working);
    element("copy").disabled = !target.textContent || target.classList.contains("outdated");
  }
}

function showProgress() {
  working.hidden = false;
  element("copy").disabled = true;
}

export function setProgress(share) {
  element("progress").value = share;
}

export function showNotice(message, { label = "", run = null, signIn = false } = {}) {
  // Writing the same words again would have a screen reader repeat them at every retry.
  if (notice.hidden || element("notice-text").textContent !== message) {
    element("notice-text").textContent = message;
    action.textContent = label;
  }
  action.onclick = run;
  action.hidden = !run;
  element("sign-in").hidden = !signIn;
  notice.hidden = false;
}

export function hideNotice() {
  hide(notice);
}

function hide(part) {
  if (part.contains(document.activeElement)) source.focus({ preventScroll: true });
  part.hidden = true;
}
