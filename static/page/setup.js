// What the server put in the page: its models, limits, words and elements.

export const setup = JSON.parse(document.body.dataset.setup);

export const element = (id) => document.getElementById(id);

const numbers = new Intl.NumberFormat(document.documentElement.lang);

/** A message in the interface's language, with its `{slots}` filled. */
export function say(name, values = {}) {
  const message = (values.count === 1 && setup.words[`${name}.one`]) || setup.words[name];
  return message.replace(/\{(\w+)\}/g, (_, slot) =>
    typeof values[slot] === "number" ? numbers.format(values[slot]) : values[slot],
  );
}

/** A copy of a template's element as `root`, with its parts by their `data-part` names. */
export function stamp(id) {
  const root = element(id).content.firstElementChild.cloneNode(true);
  const parts = [...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]);
  return { root, ...Object.fromEntries(parts) };
}

/** Tells a screen reader, without interrupting it. */
export function announce(message) {
  element("announcer").replaceChildren(message);
}
