// Translates dropped or chosen files, one after another, and hands each back as a download.

import { stream } from "./api.js";
import { choices } from "./choices.js";
import { glossaryTerms } from "./glossary.js";
import { onKey } from "./key.js";
import { Problem } from "./problem.js";
import { element, say, setup, stamp } from "./setup.js";

const MEGABYTE = 1024 * 1024;

const [list, chooser, dropZone] = ["files", "file", "drop"].map(element);
let queue = Promise.resolve();

class FileRow {
  #parts = stamp("file-row");
  #request = new AbortController();
  #fields;
  #problem;

  constructor(file) {
    const { root, name, retry, dismiss } = this.#parts;
    this.#fields = { ...choices(), glossary: glossaryTerms(), file };
    name.textContent = file.name;
    retry.addEventListener("click", () => {
      if (this.#problem.kind === "wrong_language") this.#fields.check_language = false;
      dismiss.focus();
      this.#enqueue();
    });
    dismiss.addEventListener("click", () => this.#dismiss());
    onKey(() => this.#problem?.kind.startsWith("key_") && this.#enqueue());
    list.append(root);
    list.hidden = false;

    const refusal = refusalOf(file);
    if (refusal) this.#show("failed", refusal);
    else this.#enqueue();
  }

  #show(stage, message, problem) {
    const { root, state, progress, retry, signIn, download, dismiss } = this.#parts;
    this.#problem = problem;
    root.className = stage;
    state.textContent = message;
    progress.hidden = stage !== "working";
    download.hidden = stage !== "done";
    retry.hidden = stage !== "failed" || !problem;
    retry.textContent = say(problem?.kind === "wrong_language" ? "anyway" : "retry");
    signIn.hidden = problem?.kind !== "signed_out";
    dismiss.textContent = say(["done", "failed"].includes(stage) ? "close" : "cancel");
  }

  #enqueue(message = say("file_waiting")) {
    this.#show("waiting", message);
    queue = queue.then(() => this.#translate()).catch((problem) => this.#fail(problem));
  }

  async #translate() {
    const { progress } = this.#parts;
    const pieces = [];
    progress.removeAttribute("value");
    this.#show("working", say("translating"));
    for await (const lines of stream("documents", this.#fields, this.#request.signal)) {
      for (const line of lines) {
        if (line.progress) progress.value = line.progress;
        if (line.data) pieces.push(bytesOf(line.data));
        if (line.done) this.#deliver(pieces, line);
      }
    }
  }

  #deliver(pieces, { name, untranslated }) {
    const { download } = this.#parts;
    // With its own type, a translated web page could be opened and run as part of this site.
    download.href = URL.createObjectURL(new Blob(pieces, { type: "application/octet-stream" }));
    download.download = this.#parts.name.textContent = name;
    const message = untranslated ? say("file_partial", { count: untranslated }) : say("file_done");
    this.#show("done", message);
    download.click();
  }

  #fail(error) {
    if (this.#request.signal.aborted) return;
    const problem = Problem.from(error);
    if (!problem.retryInMs) return this.#show("failed", problem.message, problem);
    this.#show("waiting", problem.message);
    setTimeout(() => this.#enqueue(problem.message), problem.retryInMs);
  }

  #dismiss() {
    this.#request.abort();
    URL.revokeObjectURL(this.#parts.download.href);
    this.#parts.root.remove();
    list.hidden = !list.children.length;
    element("file-choose").focus();
  }
}

/** Spares the upload of a file that the server is sure to refuse. */
function refusalOf({ name, size }) {
  if (!setup.extensions.some((extension) => name.toLowerCase().endsWith(extension))) {
    return say("file_unsupported", { formats: setup.extensions.join(" ") });
  }
  const limit = setup.limits.upload;
  return size > limit ? say("file_too_large", { limit: limit / MEGABYTE }) : "";
}

function bytesOf(base64) {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

function take(files) {
  for (const file of files) new FileRow(file);
}

element("file-choose").addEventListener("click", () => chooser.click());
chooser.addEventListener("change", () => {
  take(chooser.files);
  chooser.value = "";
});

// The whole window takes a drop, since a near miss would open the file in place of the page.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  dropZone.hidden = element("glossary").open;
});
addEventListener("dragleave", (event) => {
  if (!event.relatedTarget) dropZone.hidden = true;
});
addEventListener("drop", (event) => {
  dropZone.hidden = true;
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  if (!element("glossary").open) take(event.dataTransfer.files);
});
