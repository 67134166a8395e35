// The trace, the tree of its variables, and the reader's place in them.

const trace = JSON.parse(byId("data").textContent);
const last = trace.steps.length - 1;
const noRun = trace.omitted ? `There is no trace: ${trace.omitted}.` : "No one run shows this failure, so it has no steps.";
let current = 0;
// The nodes that the filter lets through, if there is one.
let filtered = null;

// Each leaf keeps the steps that changed it, and the values that they left. A collection is a
// leaf whose value is a list of items.
const root = { path: "", depth: -1, children: [], steps: [], values: [] };
const nodes = [root];
for (const [above, label] of trace.nodes.slice(1)) {
  const parent = nodes[above];
  const path = parent.path + (parent === root || label.startsWith("[") ? "" : ".") + label;
  const node = { parent, label, path, depth: parent.depth + 1, children: [], steps: [], values: [] };
  parent.children.push(node);
  nodes.push(node);
}
trace.steps.forEach((step, index) => {
  for (const [leaf, value] of step.changes) {
    nodes[leaf].steps.push(index);
    nodes[leaf].values.push(value);
  }
});

const changedLeaves = (index) => (index ? trace.steps[index].changes.map(([leaf]) => nodes[leaf]) : []);
const changesFiltered = (step) => !filtered || step.changes.some(([leaf]) => filtered.has(nodes[leaf]));

function valueAt(leaf, step) {
  let [low, high] = [0, leaf.steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (leaf.steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return leaf.values[low - 1] ?? "";
}

const asText = (value) => (value.items ? value.brackets[0] + value.items.join(", ") + value.brackets[1] : value);
const isUndefined = (node) => (node.children.length ? node.children.every(isUndefined) : valueAt(node, current) === "undefined");

// A subtree's value on one line, as far as `room` characters, without its undefined parts.
function outline(node, room) {
  if (node.children.length === 0) return asText(valueAt(node, current));
  let text = "";
  for (const child of node.children) {
    if (text.length > room) return `{${text}, …}`;
    if (!isUndefined(child)) text += `${text && ", "}${child.label}: ${outline(child, room - text.length)}`;
  }
  return text ? `{${text}}` : "undefined";
}

// A collection's items after the current step, each marked if the step added it, and those that it removed.
function compareItems(leaf) {
  const { items } = valueAt(leaf, current);
  const gone = [...(current ? valueAt(leaf, current - 1).items : items)];
  const kept = items.map((item) => {
    const before = gone.indexOf(item);
    if (before >= 0) gone.splice(before, 1);
    return { item, added: before < 0 };
  });
  return { kept, gone };
}

function withAncestors(leaves) {
  const found = new Set();
  for (let node of leaves) {
    for (; node !== root && !found.has(node); node = node.parent) found.add(node);
  }
  return found;
}

// The closest reading of a word wins, so that `log` can be followed apart from `logged` and `node.log`.
function matching(word) {
  const names = (path) => `.${path.replaceAll("[", ".[")}.`.replace(/\.+/g, ".");
  const [whole, lower] = [names(word), word.toLowerCase()];
  const readings = [
    (path) => names(path).startsWith(whole),
    (path) => names(path).includes(whole),
    (path) => names(path.toLowerCase()).includes(names(lower)),
    (path) => path.toLowerCase().includes(lower),
  ];
  for (const fits of readings) {
    const found = nodes.filter((node) => fits(node.path));
    if (found.length) return found;
  }
  return [];
}

function setFilter(text) {
  const words = text.split(/\s+/).filter(Boolean);
  filtered = words.length ? withAncestors(words.flatMap(matching)) : null;
}
