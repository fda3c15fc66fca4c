// Builds elements. A string is only ever added as text.

/**
 * An element such as `element("a.chip", {href}, "name")`. An attribute that starts with `on` is a
 * listener. Children may be nested lists, and false, null and undefined are left out.
 */
export function element(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

export function shape(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  return fill(made, classes, attributes, children);
}

const isPresent = (value) => value !== false && value !== null && value !== undefined;

function fill(made, classes, attributes, children) {
  made.classList.add(...classes.filter(Boolean));
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made.addEventListener(name.slice(2), value);
    else if (isPresent(value)) made.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity).filter(isPresent)) made.append(child);
  return made;
}

/** Replaces an element's children. The focus goes to the successor with the same `data-key`. */
export function replace(parent, ...children) {
  keepingFocus(parent, () => parent.replaceChildren(...children.flat(Infinity).filter(isPresent)));
}

/** As `replace`, unless they look the same. Their listeners must depend on nothing else. */
export function update(parent, ...children) {
  const made = parent.cloneNode();
  made.append(...children.flat(Infinity).filter(isPresent));
  if (!made.isEqualNode(parent)) replace(parent, [...made.childNodes]);
}

export function keepingFocus(parent, change) {
  const focused = document.activeElement;
  const hadFocus = parent !== focused && parent.contains(focused);
  change();
  if (!hadFocus || focused.isConnected) return;
  const keyed = [...parent.querySelectorAll("[data-key]")];
  const successor =
    keyed.find((each) => each.dataset.key === focused.dataset.key && !each.disabled) ??
    parent.querySelector("[tabindex='0']") ??
    parent.closest("[tabindex]");
  successor?.focus({ preventScroll: true });
}

/**
 * Makes some items one stop for the Tab key, among which other keys move.
 *
 * @param choose is given a key and the focused item, and returns the item to go to, if any
 */
export function roving(container, selector, choose) {
  container.addEventListener("keydown", (event) => {
    const next = event.target.matches(selector) && !event.altKey && choose(event.key, event.target);
    if (next) {
      event.preventDefault();
      next.focus();
    }
  });
  container.addEventListener("focusin", ({ target }) => {
    if (!target.matches(selector)) return;
    for (const stop of container.querySelectorAll(`${selector}[tabindex='0']`)) stop.tabIndex = -1;
    target.tabIndex = 0;
  });
}

/** Where the arrows, Home and End lead among siblings. */
export const inList = (key, item) =>
  ({
    ArrowDown: item.nextElementSibling,
    ArrowUp: item.previousElementSibling,
    Home: item.parentElement.firstElementChild,
    End: item.parentElement.lastElementChild,
  })[key];
