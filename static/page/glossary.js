// The editor for one's own terms, which are kept in the browser, by pair.

import { ask } from "./api.js";
import { currentModel, onChoice } from "./choices.js";
import { csvFile } from "./csv.js";
import { element, say, setup, stamp } from "./setup.js";
import { recall, remember } from "./storage.js";

const [dialog, list, chooser] = ["glossary", "glossary-terms", "glossary-file"].map(element);
const limit = setup.limits.terms;

const storageName = () => `glossary.${currentModel().pair}`;
/** Rows of [term, translation], half-filled ones included. */
const savedRows = () => recall(storageName()) ?? [];
const wholeRows = () => savedRows().filter(([term, translation]) => term && translation);
const folded = (term) => term.toLowerCase();
/** Terms match in any case, so of two that differ only in case the later one stands. */
const distinct = (rows) => [...new Map(rows.map((row) => [folded(row[0]), row])).values()];

export const glossaryTerms = () => Object.fromEntries(distinct(wholeRows()));

export function onGlossary(listener) {
  dialog.addEventListener("close", listener);
}

function tell(message) {
  element("glossary-state").textContent = message;
}

function showSize() {
  const size = distinct(wholeRows()).length;
  element("glossary-size").textContent = size;
  element("glossary-size").hidden = !size;
  element("glossary-export").disabled = !size;
}

function save(news = "") {
  const rows = [...list.children]
    .map((row) => [...row.querySelectorAll("input")].map((input) => input.value.trim()))
    .filter((row) => row.some(Boolean));
  const kept = remember(storageName(), rows);
  const seen = new Set();
  const repeated = rows.find(([term]) => term && seen.size === seen.add(folded(term)).size);
  const notes = [
    news,
    repeated && say("glossary_repeated", { term: repeated[0] }),
    !kept && say("glossary_unsaved"),
  ];
  tell(notes.filter(Boolean).join(" "));
  showSize();
}

function addRow([term, translation] = ["", ""]) {
  const row = stamp("glossary-row");
  Object.assign(row.term, { value: term, lang: currentModel().source });
  Object.assign(row.translation, { value: translation, lang: currentModel().target });
  row.translation.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    if (row.root.nextElementSibling) row.root.nextElementSibling.firstElementChild.focus();
    else addEmptyRow();
  });
  row.remove.addEventListener("click", () => {
    (row.root.nextElementSibling?.lastElementChild ?? element("glossary-add")).focus();
    row.root.remove();
    save();
  });
  list.append(row.root);
  return row;
}

function addEmptyRow() {
  if (list.children.length >= limit) tell(say("glossary_full", { limit }));
  else addRow().term.focus();
}

function showRows(rows) {
  list.replaceChildren();
  for (const row of rows) addRow(row);
}

async function importFile(file) {
  try {
    const { source, target } = currentModel();
    const { terms } = await ask("glossary", { source, target, file });
    const rows = distinct([...savedRows(), ...terms]);
    if (rows.length > limit) return tell(say("glossary_full", { limit }));
    showRows(rows);
    save(say("glossary_imported", { count: terms.length }));
  } catch (problem) {
    tell(problem.message);
  }
}

function exportFile() {
  const { source, target, pair } = currentModel();
  const link = document.createElement("a");
  link.href = URL.createObjectURL(csvFile([[source, target], ...distinct(wholeRows())]));
  link.download = `glossary.${pair}.csv`;
  link.click();
  URL.revokeObjectURL(link.href);
}

element("glossary-open").addEventListener("click", () => {
  showRows(savedRows());
  tell("");
  dialog.showModal();
  addEmptyRow();
});
element("glossary-add").addEventListener("click", addEmptyRow);
element("glossary-import").addEventListener("click", () => chooser.click());
element("glossary-export").addEventListener("click", exportFile);
element("glossary-done").addEventListener("click", () => dialog.close());
list.addEventListener("input", () => save());
chooser.addEventListener("change", async () => {
  if (chooser.files.length) await importFile(chooser.files[0]);
  chooser.value = "";
});
addEventListener("drop", ({ dataTransfer: { files } }) => {
  if (dialog.open && files.length) importFile(files[0]);
});
addEventListener("storage", showSize);
onChoice(showSize);
showSize();
