// Uses the page as a reader would, and then replaces it with what was seen.
{
  const all = (selector) => [...document.querySelectorAll(selector)];
  const texts = (selector) => all(selector).map((found) => found.textContent.trim());
  const press = (...keys) => keys.forEach((key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true })));
  const step = () => texts('[aria-selected="true"] .number')[0];
  const seen = {};

  seen.headline = texts("h1")[0];
  seen.elements = all("*").length;
  seen.loop = { tags: texts(".tag"), rows: all(".looping").length };

  press("Home", "ArrowDown", "ArrowDown", "ArrowUp");
  seen.first = { step: step(), marked: texts("mark"), struck: texts("del"), output: texts("#output")[0], rule: texts("#rule-title")[0] };
  seen.source = texts("#source")[0];
  seen.foreign = all("img").length + performance.getEntriesByType("resource").length;

  press("/");
  document.activeElement.value = "FLAG";
  document.activeElement.dispatchEvent(new Event("input"));
  press("Enter", "n", "n", "n", "p");
  seen.filtered = { rows: texts("#state .row"), step: step() };
  all("#state .row")[0].click();
  seen.folded = texts("#state .row");

  // This element's text is written out with nothing escaped.
  document.body.replaceChildren(Object.assign(document.createElement("xmp"), { textContent: JSON.stringify(seen) }));
}
