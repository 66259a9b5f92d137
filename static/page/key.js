// The prompt for an API key. The key lives in memory only, so it never reaches the disk.

import { Problem } from "./problem.js";
import { element } from "./setup.js";

const prompt = element("key-prompt");
const field = element("key");
const listeners = [];
let key;

export const currentKey = () => key;

export function onKey(listener) {
  listeners.push(listener);
}

/** Shows the prompt, and gives the Problem that says why. */
export function askForKey() {
  const problem = new Problem(key ? "key_wrong" : "key_required");
  element("key-reason").textContent = problem.message;
  prompt.hidden = false;
  return problem;
}

function use() {
  key = field.value.trim() || undefined;
  if (!key) return field.focus();
  field.value = "";
  prompt.hidden = true;
  element("source").focus();
  for (const listener of listeners) listener();
}

element("key-use").addEventListener("click", use);
field.addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  use();
});
