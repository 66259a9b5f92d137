// A translation is a list of segments. Each is a sentence and what comes before it, on both sides:
// { lead, source, targetLead, target, status, links }. Text after the last sentence is a segment
// with only leads. No segment knows its place, so those around an edit stay good as they are.

const BLANK_LINE = /^[^\S\n]*\n[^\S\n]*\n/;
const CODE_FENCE = /```|~~~/;

export const sourceOf = (segment) => segment.lead + segment.source;

export const filler = (lead, targetLead) => ({ lead, targetLead, source: "", target: "" });

/**
 * Compares old segments with a new text. `before` and `after` are the whole paragraphs that still
 * hold at each end, `changed` is the text between them, and `stale` is what used to be there.
 */
export function compare(segments, text) {
  // Paragraphs are translated independently, unless a fence makes code of several.
  if (CODE_FENCE.test(text) || segments.some((segment) => CODE_FENCE.test(sourceOf(segment)))) {
    return { before: [], stale: segments, after: [], changed: text };
  }

  let [first, start, position] = [0, 0, 0];
  for (const [index, segment] of segments.entries()) {
    if (BLANK_LINE.test(segment.lead) && text.startsWith(segment.lead, position)) {
      [first, start] = [index, position];
    }
    if (!text.startsWith(sourceOf(segment), position)) break;
    position += sourceOf(segment).length;
  }

  let [last, end] = [segments.length, text.length];
  position = text.length;
  for (let index = segments.length - 1; index >= first; index--) {
    position -= sourceOf(segments[index]).length;
    if (position < start || !text.startsWith(sourceOf(segments[index]), position)) break;
    if (BLANK_LINE.test(segments[index].lead)) [last, end] = [index, position];
  }

  return {
    before: segments.slice(0, first),
    stale: segments.slice(first, last),
    after: segments.slice(last),
    changed: text.slice(start, end),
  };
}

/** Turns a streamed reply into segments. The server counts code points, as these arrays do. */
export class Arrivals {
  segments = [];
  #source;
  #target = [];
  #sourceEnd = 0;
  #targetEnd = 0;
  #reached = 0;
  #stale;

  constructor(text, stale) {
    this.#source = [...text];
    let position = 0;
    this.#stale = stale.map((segment) => {
      const found = text.indexOf(segment.source, position);
      const place = Math.max(found, position);
      if (found >= 0) position = found + segment.source.length;
      return { segment, place };
    });
  }

  /** The stale segments that the stream has not reached. They stay on show, so nothing jumps. */
  get pending() {
    return this.#stale.filter(({ place }) => place >= this.#reached).map(({ segment }) => segment);
  }

  add({ text = "", sentences = [], done }) {
    for (const character of text) this.#target.push(character);
    for (const sentence of sentences) this.#addSentence(sentence);
    if (!done) return;
    const lead = cut(this.#source, this.#sourceEnd);
    const targetLead = cut(this.#target, this.#targetEnd);
    if (lead || targetLead) this.segments.push(filler(lead, targetLead));
    this.#stale = [];
  }

  #addSentence({ source, target, status, alignment = [] }) {
    const segment = {
      lead: cut(this.#source, this.#sourceEnd, source[0]),
      source: cut(this.#source, ...source),
      targetLead: cut(this.#target, this.#targetEnd, target[0]),
      target: cut(this.#target, ...target),
      status,
      links: alignment.map((link) => ({
        source: unitsWithin(this.#source, source[0], link.slice(0, 2)),
        target: unitsWithin(this.#target, target[0], link.slice(2)),
      })),
    };
    this.segments.push(segment);
    this.#reached += sourceOf(segment).length;
    [this.#sourceEnd, this.#targetEnd] = [source[1], target[1]];
  }
}

const cut = (characters, start, end) => characters.slice(start, end).join("");

/** Offsets in code points from the text's start, as UTF-16 units from the sentence's start. */
const unitsWithin = (characters, start, offsets) =>
  offsets.map((offset) => cut(characters, start, offset).length);
