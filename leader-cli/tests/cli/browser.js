// What a test needs to use the page as a reader would, and to say what it saw.
const all = (selector) => [...document.querySelectorAll(selector)];
const texts = (selector) => all(selector).map((found) => found.textContent.trim());
const text = (selector) => texts(selector)[0];
const press = (...keys) => keys.forEach((key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
const step = () => text('[aria-selected="true"] .number');
const tree = () => texts("#state .row");

function search(words) {
  press("/");
  document.activeElement.value = words;
  document.activeElement.dispatchEvent(new Event("input"));
  press("Enter");
}

// Whether no box around an element cuts any of it off.
function isWhole(inner) {
  const own = inner.getBoundingClientRect();
  for (let outer = inner.parentElement; outer; outer = outer.parentElement) {
    const box = outer.getBoundingClientRect();
    const fits = own.left >= box.left - 1 && own.right <= box.right + 1 && own.top >= box.top - 1 && own.bottom <= box.bottom + 1;
    if (!fits && getComputedStyle(outer).overflow !== "visible") return false;
  }
  return own.width > 0 && own.right <= innerWidth;
}

// The contrast ratio of WCAG 2 between an element's text and what lies behind it.
function contrast(inner) {
  const luminance = (colour) => {
    const [red, green, blue] = colour.match(/[\d.]+/g).map((part) => (part <= 10 ? part / 3294.6 : ((part / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  let outer = inner;
  while (getComputedStyle(outer).backgroundColor === "rgba(0, 0, 0, 0)") outer = outer.parentElement;
  const ratio = luminance(getComputedStyle(inner).color) / luminance(getComputedStyle(outer).backgroundColor);
  return Math.max(ratio, 1 / ratio) * getComputedStyle(inner).opacity;
}

// This element's text is written out with nothing escaped.
function finish(seen) {
  document.body.replaceChildren(Object.assign(document.createElement("xmp"), { textContent: JSON.stringify(seen) }));
}
