// Choices and terms last between visits where the browser allows, and for this visit elsewhere.

const unsaved = new Map();

export function recall(name) {
  if (unsaved.has(name)) return unsaved.get(name);
  try {
    return JSON.parse(localStorage.getItem(`enface.${name}`));
  } catch {
    return null;
  }
}

/** Says whether the value will outlast this visit. */
export function remember(name, value) {
  try {
    localStorage.setItem(`enface.${name}`, JSON.stringify(value));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, value);
    return false;
  }
}
