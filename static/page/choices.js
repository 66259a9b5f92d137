// The pair, model and tone: what is on offer, what is chosen, and remembering it.

import { element, setup } from "./setup.js";
import { recall, remember } from "./storage.js";

const form = element("translator");
const [pairs, models, swap] = ["pair", "model", "swap"].map(element);
const listeners = [];

const modelsOf = (pair) => setup.models.filter((model) => model.pair === pair);

export const currentModel = () => setup.models.find((model) => model.name === models.value);

/** The chosen fields of a request. */
export function choices() {
  const { name, source, target, formality } = currentModel();
  return { source, target, model: name, formality: formality ? form.formality.value : undefined };
}

export function onChoice(listener) {
  listeners.push(listener);
}

function reversePair() {
  const { source, target } = currentModel();
  return `${target}-${source}`;
}

function offerModels() {
  const offered = modelsOf(pairs.value);
  const wanted = recall(`model.${pairs.value}`);
  const chosen = offered.find(({ name }) => name === wanted) ?? offered.find((one) => one.default);
  models.replaceChildren(...offered.map(({ name, label }) => new Option(label, name)));
  models.value = chosen.name;
  models.hidden = offered.length < 2;

  models.title = chosen.description;
  element("formality").hidden = !chosen.formality;
  swap.hidden = !modelsOf(reversePair()).length;
  for (const label of document.querySelectorAll("[data-language]")) {
    label.textContent = chosen[`${label.dataset.language}_name`];
  }
  element("source").lang = element("backdrop").lang = chosen.source;
  element("target").lang = chosen.target;
}

function choose(name, value) {
  remember(name, value);
  offerModels();
  for (const listener of listeners) listener();
}

pairs.addEventListener("change", () => choose("pair", pairs.value));
models.addEventListener("change", () => choose(`model.${pairs.value}`, models.value));
element("formality").addEventListener("change", () => choose("formality", form.formality.value));
swap.addEventListener("click", () => {
  // Only a whole translation may take the text's place, or the rest of the text would be lost.
  if (element("target").dataset.state === "done") {
    element("source").value = element("target").textContent;
  }
  pairs.value = reversePair();
  choose("pair", pairs.value);
});

if (!setup.pairIsPreset && modelsOf(recall("pair")).length) pairs.value = recall("pair");
form.formality.value = recall("formality");
offerModels();
