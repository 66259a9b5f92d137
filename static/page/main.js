// Joins the parts of the page. Each one listens to its own elements.

import "./alternatives.js";
import "./copying.js";
import "./files.js";
import "./pointing.js";
import { onChoice } from "./choices.js";
import { onGlossary } from "./glossary.js";
import { onKey } from "./key.js";
import { element } from "./setup.js";
import { translate } from "./translating.js";

onChoice(translate);
onGlossary(translate);
onKey(translate);
element("translator").addEventListener("submit", (event) => {
  event.preventDefault();
  translate();
});

// Someone may have started typing before the scripts arrived.
translate();
