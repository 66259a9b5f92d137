// Keeps the two panes at the same place in a long text.

import { source, target } from "./panes.js";

const MARGIN = 16;
/** Where this module last put each pane, to tell its own scrolling from the reader's. */
const placed = new Map();

const travel = (pane) => pane.scrollHeight - pane.clientHeight;

function scroll(pane, top) {
  pane.scrollTop = top;
  placed.set(pane, pane.scrollTop);
}

function follow(leader, follower) {
  if (travel(leader) > 0) scroll(follower, (leader.scrollTop / travel(leader)) * travel(follower));
}

/** Scrolls one pane only. `scrollIntoView` would also move the page, or a portal around it. */
export function reveal(span, pane) {
  const [box, frame] = [span.getBoundingClientRect(), pane.getBoundingClientRect()];
  const [top, bottom] = [box.top - frame.top, box.bottom - frame.bottom];
  if (top < 0) scroll(pane, pane.scrollTop + top - MARGIN);
  else if (bottom > 0) scroll(pane, pane.scrollTop + Math.min(top, bottom + MARGIN));
}

/** Someone typing at the end of a long text should see the end of its translation. */
export function followTyping() {
  if (document.activeElement === source) follow(source, target);
}

for (const [leader, follower] of [[source, target], [target, source]]) {
  leader.addEventListener("scroll", () => {
    if (leader.scrollTop === placed.get(leader)) return;
    placed.delete(leader);
    // A focused sentence has already brought its own partner into view.
    if (leader !== target || !target.querySelector(":focus-visible")) follow(leader, follower);
  });
}
