// Keeps the two panes at the same place in a long text.

import { source, target, translatedShare } from "./panes.js";

const MARGIN = 16;
/** The pane that the reader last touched. The other one's scrolling is never their doing. */
let leader;

const travel = (pane) => pane.scrollHeight - pane.clientHeight;

export function followSource() {
  if (leader !== source || !travel(source)) return;
  target.scrollTop = (source.scrollTop / travel(source) / translatedShare()) * travel(target);
}

function followTarget() {
  if (leader !== target || !travel(target)) return;
  source.scrollTop = (target.scrollTop / travel(target)) * translatedShare() * travel(source);
}

/** Scrolls one pane only. `scrollIntoView` would also move the page, or a portal around it. */
export function reveal(span, pane) {
  leader = undefined;
  const [box, frame] = [span.getBoundingClientRect(), pane.getBoundingClientRect()];
  const [top, bottom] = [box.top - frame.top, box.bottom - frame.bottom];
  if (top < 0) pane.scrollTop += top - MARGIN;
  else if (bottom > 0) pane.scrollTop += Math.min(top, bottom + MARGIN);
}

for (const pane of [source, target]) {
  for (const type of ["wheel", "pointerdown", "keydown"]) {
    pane.addEventListener(type, () => (leader = pane), { passive: true, capture: true });
  }
}
source.addEventListener("scroll", followSource);
target.addEventListener("scroll", followTarget);
