// Copies or selects the translation.

import { target } from "./panes.js";
import { announce, element, say } from "./setup.js";
import { showNotice } from "./status.js";

const CONFIRMATION_MS = 1800;
let timer;

async function copy(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    // Plain http has no clipboard object, and another site's iframe may not use it.
    const supply = (event) => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
    };
    getSelection().selectAllChildren(target);
    document.addEventListener("copy", supply);
    const copied = document.execCommand("copy");
    document.removeEventListener("copy", supply);
    if (copied) getSelection().removeAllRanges();
    return copied;
  }
}

element("copy").addEventListener("click", async () => {
  if (!(await copy(target.textContent))) return showNotice(say("copy_failed"));
  element("copy-label").textContent = say("copied");
  announce(say("copied"));
  clearTimeout(timer);
  timer = setTimeout(() => (element("copy-label").textContent = say("copy")), CONFIRMATION_MS);
});

target.addEventListener("keydown", (event) => {
  if (event.key !== "a" || !(event.ctrlKey || event.metaKey)) return;
  event.preventDefault();
  getSelection().selectAllChildren(target);
});

// A selection is copied as plain text, or it would carry the pane's colours and marks with it.
document.addEventListener("copy", (event) => {
  const selection = getSelection();
  if (selection.isCollapsed || !target.contains(selection.anchorNode)) return;
  if (!target.contains(selection.focusNode)) return;
  event.clipboardData.setData("text/plain", selection.getRangeAt(0).toString());
  event.preventDefault();
});
