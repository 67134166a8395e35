"use strict";
// Text from the model only ever enters the page as text nodes.

const ROW = 22;
const byId = (id) => document.getElementById(id);
const trace = JSON.parse(byId("data").textContent);
const last = trace.steps.length - 1;
let current = 0;

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

// Only the rows in view exist, so a list's length costs nothing.
function list(box, count, makeRow) {
  const rows = box.appendChild(element("div", ""));
  const draw = () => {
    rows.style.height = `${count() * ROW}px`;
    const first = Math.floor(box.scrollTop / ROW);
    const end = Math.min(count(), first + Math.ceil(box.clientHeight / ROW) + 1);
    rows.replaceChildren();
    for (let index = first; index < end; index++) {
      rows.appendChild(makeRow(index)).style.top = `${index * ROW}px`;
    }
  };
  const reveal = (index) => {
    rows.style.height = `${count() * ROW}px`;
    const lowest = (index + 2) * ROW - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), (index - 1) * ROW);
    draw();
  };
  box.addEventListener("scroll", draw);
  addEventListener("resize", draw);
  return { draw, reveal };
}

// The state's tree. Each leaf keeps the steps that changed it, and the values that they left.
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

function valueAt(leaf, step) {
  let [low, high] = [0, leaf.steps.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (leaf.steps[middle] <= step) low = middle + 1;
    else high = middle;
  }
  return leaf.values[low - 1] ?? "";
}

const isUndefined = (node) => (node.children.length ? node.children.every(isUndefined) : valueAt(node, current) === "undefined");

// A subtree's value on one line, as far as `room` characters.
function outline(node, room) {
  if (node.children.length === 0) {
    const value = valueAt(node, current);
    return Array.isArray(value) ? `{${value.join(", ")}}` : value;
  }
  if (isUndefined(node)) return "undefined";
  let text = "";
  for (const child of node.children) {
    if (text.length > room) return `{${text}, …}`;
    text += `${text && ", "}${child.label}: ${outline(child, room - text.length)}`;
  }
  return `{${text}}`;
}

// A node and those above it.
function withAncestors(leaves) {
  const found = new Set();
  for (let node of leaves) {
    for (; node !== root && !found.has(node); node = node.parent) found.add(node);
  }
  return found;
}

let filtered = null;
let stateRows = [];
const opened = new Map();
const changesFiltered = (step) => !filtered || step.changes.some(([leaf]) => filtered.has(nodes[leaf]));

// A multiset's items, each marked as new or not, and then those that went.
function itemRows(leaf, changed) {
  const items = valueAt(leaf, current);
  const gone = [...(changed ? valueAt(leaf, current - 1) : items)];
  const rows = items.map((item) => {
    const before = gone.indexOf(item);
    if (before >= 0) gone.splice(before, 1);
    return { depth: leaf.depth + 1, item, tag: before < 0 ? "mark" : "span" };
  });
  return [...rows, ...gone.map((item) => ({ depth: leaf.depth + 1, item, tag: "del" }))];
}

// What the step changed is open, and the rest is folded, unless the reader chose otherwise.
function layOutState() {
  const touched = withAncestors(current ? trace.steps[current].changes.map(([leaf]) => nodes[leaf]) : []);
  const changedOnly = byId("changed-only").checked && current > 0;
  stateRows = [];
  const visit = (node) => {
    const changed = touched.has(node);
    if ((filtered && !filtered.has(node)) || (changedOnly && !changed)) return;
    const multiset = !node.children.length && node.values.every(Array.isArray);
    const branch = multiset || node.children.length > 0;
    const open = branch && (opened.get(node) ?? (changed || filtered !== null || (!current && !node.depth)));
    stateRows.push({ depth: node.depth, node, changed, branch, open });
    if (open && multiset) itemRows(node, changed).forEach((row) => stateRows.push(row));
    if (open) node.children.forEach(visit);
  };
  root.children.forEach(visit);
}

function stateRow(index) {
  const { depth, node, changed, branch, open, item, tag } = stateRows[index];
  const row = element("div", branch ? "row branch" : "row", "  ".repeat(depth), branch ? (open ? "▾ " : "▸ ") : "  ");
  Object.assign(row, { role: "treeitem", ariaLevel: depth + 1, title: item ?? `${node.path} = ${outline(node, 600)}` });
  if (!node) {
    row.append(element(tag, "", item));
    return row;
  }
  row.append(element("span", changed ? "touched" : "", node.label), " ");
  if (!open) row.append(element(changed ? "mark" : "span", branch ? "faint" : "", outline(node, 200)));
  if (changed && !branch) row.append(element("del", "", valueAt(node, current - 1)));
  if (branch) {
    row.ariaExpanded = open;
    row.onclick = () => {
      opened.set(node, !open);
      layOutState();
      stateList.draw();
    };
  }
  return row;
}

function stepRow(index) {
  const step = trace.steps[index];
  const row = element("div", "row step", element("span", "number", index));
  Object.assign(row, { role: "option", ariaSelected: index === current, title: step.title });
  row.classList.toggle("idle", !changesFiltered(step));
  row.classList.toggle("looping", trace.loop_start !== null && index >= trace.loop_start);
  if (index === trace.loop_start) row.append(element("span", "tag", index === last ? "stays for ever" : "loop starts"));
  else if (index === last && trace.loop_start !== null) row.append(element("span", "tag", `back at ${trace.loop_start}`));
  else if (index === last) row.append(element("span", "tag failed", "fails"));
  row.append(step.title.replace(/^rule (?=")/, ""));
  row.onclick = () => go(index);
  return row;
}

// Source starts at its keyword, so the later lines lose the indent that they all share.
function listing({ file, line, source }) {
  const [first, ...rest] = source.split("\n");
  const indent = rest.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const block = element("div", "listing");
  (source ? [first, ...rest.map((text) => text.slice(indent))] : []).forEach((text, offset) => {
    const culprit = current === last && file === trace.file && line > 0 && line + offset === trace.line;
    block.append(element("div", culprit ? "culprit" : "", element("span", "number", line ? line + offset : ""), text));
  });
  if (file !== trace.file && source) block.prepend(element("div", "", element("span", "number", ""), `-- ${file}`));
  return block;
}

function showRule(step) {
  byId("rule-title").textContent = step.title;
  byId("output").textContent = step.output;
  const broken = current === last && trace.property ? [trace.property] : [];
  byId("source").replaceChildren(...[...broken, trace.rules[step.rule]].map(listing));
  byId("code").scrollTop = 0;
  document.querySelector(".culprit")?.scrollIntoView({ block: "center" });
}

const stepList = list(byId("steps"), () => last + 1, stepRow);
const stateList = list(byId("state"), () => stateRows.length, stateRow);

function go(index) {
  if (last < 0) return;
  current = Math.max(0, Math.min(last, index));
  byId("state-title").textContent = current ? `State at step ${current}` : "Start state";
  layOutState();
  stepList.reveal(current);
  stateList.reveal(stateRows.findIndex((row) => row.changed && !row.open));
  showRule(trace.steps[current]);
}

function goToChange(direction) {
  let index = current + direction;
  while (trace.steps[index] && !changesFiltered(trace.steps[index])) index += direction;
  if (trace.steps[index]) go(index);
}

byId("changed-only").onchange = () => go(current);
byId("filter").oninput = ({ target }) => {
  const words = target.value.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = (node) => words.some((word) => node.path.toLowerCase().includes(word));
  filtered = words.length ? withAncestors(nodes.filter(matches)) : null;
  go(current);
};

const anywhere = {
  ArrowDown: () => go(current + 1),
  ArrowUp: () => go(current - 1),
  PageDown: () => go(current + 20),
  PageUp: () => go(current - 20),
  Enter: () => byId("filter").blur(),
};
const outsideFilter = {
  ...anywhere,
  j: anywhere.ArrowDown,
  k: anywhere.ArrowUp,
  Home: () => go(0),
  End: () => go(last),
  n: () => goToChange(1),
  p: () => goToChange(-1),
  c: () => byId("changed-only").click(),
  "/": () => byId("filter").focus(),
};
addEventListener("keydown", (event) => {
  const action = (event.target === byId("filter") ? anywhere : outsideFilter)[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

document.title = byId("headline").textContent = trace.headline;
const place = [trace.file, trace.line].filter(Boolean).join(":");
const length = last < 0 ? "no one run shows it" : `${last.toLocaleString("en")} step${last === 1 ? "" : "s"}`;
byId("summary").textContent = [place, length].filter(Boolean).join(" · ");
go(last);
