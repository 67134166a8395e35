// The state as a tree, which a mouse or a keyboard can work.

let stateRows = [];
// The branches that the reader opened or folded.
const opened = new Map();
// The row that the keyboard is on.
let cursor = 0;

// What the step changed is open, and the rest is folded, unless the reader chose otherwise.
function layOutState() {
  const touched = withAncestors(changedLeaves(current));
  const changedOnly = byId("changed-only").checked && current > 0;
  stateRows = [];
  const visit = (node) => {
    const changed = touched.has(node);
    if ((filtered && !filtered.has(node)) || (changedOnly && !changed)) return;
    const collection = !node.children.length && (node.collection ??= node.values.every((value) => value.items));
    const branch = collection || node.children.length > 0;
    const open = branch && (opened.get(node) ?? (changed || filtered !== null || (!current && !node.depth)));
    stateRows.push({ depth: node.depth, node, changed, branch, open });
    if (open && collection) {
      const { kept, gone } = compareItems(node);
      const add = (item, tag) => stateRows.push({ depth: node.depth + 1, item, tag, changed: tag !== "span" });
      kept.forEach(({ item, added }) => add(item, added ? "mark" : "span"));
      gone.forEach((item) => add(item, "del"));
      if (kept.length + gone.length === 0) add("(empty)", "span");
    }
    if (open) node.children.forEach(visit);
  };
  root.children.forEach(visit);
  cursor = Math.max(0, Math.min(cursor, stateRows.length - 1));
}

function stateRow(index) {
  const { depth, node, changed, branch, open, item, tag } = stateRows[index];
  const row = element("div", branch ? "row branch" : "row", "  ".repeat(depth), branch ? (open ? "▾ " : "▸ ") : "  ");
  Object.assign(row, { id: `row-${index}`, role: "treeitem", ariaLevel: depth + 1, title: item ?? `${node.path} = ${outline(node, 600)}` });
  row.classList.toggle("cursor", index === cursor);
  row.onclick = () => {
    moveCursor(index);
    fold(!open);
  };
  if (!node) {
    row.append(element(tag, "", item));
    return row;
  }
  row.append(element("span", changed ? "touched" : "", node.label), " ");
  if (!open) row.append(element(changed ? "mark" : "span", branch ? "faint" : "", outline(node, 200)));
  if (changed && !branch) row.append(element("del", "", asText(valueAt(node, current - 1))));
  if (branch) row.ariaExpanded = open;
  return row;
}

function whyNoState() {
  if (last < 0) return "There is no run, and so no state.";
  if (root.children.length === 0) return trace.steps[0].failed ? "The start state failed before it was made." : "The model has no variables.";
  if (filtered?.size === 0) return `No variable matches “${byId("filter").value.trim()}”.`;
  return `This step changes ${filtered ? "none of the filtered variables" : "nothing"}. Turn off “changes only” to see the state.`;
}

const stateList = list(byId("state"), 22, () => stateRows.length, stateRow, whyNoState);

// A fold made by hand lasts only while it hides no change and nothing that the filter asks for.
function showState() {
  const touched = withAncestors(changedLeaves(current));
  for (const [node, open] of opened) {
    if (!open && (touched.has(node) || filtered?.has(node))) opened.delete(node);
  }
  byId("state-title").textContent = current ? `State after step ${current}` : "Start state";
  layOutState();
  const isChange = (row) => row.changed && !row.open;
  const first = stateRows.findIndex(isChange);
  if (first < 0) return stateList.draw();
  moveCursor(first);
  stateList.reveal(first, stateRows.findLastIndex(isChange));
}

function moveCursor(index) {
  cursor = Math.max(0, Math.min(stateRows.length - 1, index));
  byId("state").setAttribute("aria-activedescendant", `row-${cursor}`);
  stateList.reveal(cursor);
}

function fold(open) {
  if (!stateRows[cursor]?.branch) return;
  opened.set(stateRows[cursor].node, open);
  layOutState();
  stateList.draw();
}

const parentRow = () => stateRows.findLastIndex((row, index) => index < cursor && row.depth < stateRows[cursor].depth);

const treeKeys = {
  ArrowDown: () => moveCursor(cursor + 1),
  ArrowUp: () => moveCursor(cursor - 1),
  PageDown: () => moveCursor(cursor + 20),
  PageUp: () => moveCursor(cursor - 20),
  Home: () => moveCursor(0),
  End: () => moveCursor(stateRows.length),
  ArrowRight: () => (stateRows[cursor]?.open ? moveCursor(cursor + 1) : fold(true)),
  ArrowLeft: () => (stateRows[cursor]?.open ? fold(false) : parentRow() >= 0 && moveCursor(parentRow())),
  Enter: () => fold(!stateRows[cursor]?.open),
  " ": () => fold(!stateRows[cursor]?.open),
  f: () => stateRows[cursor] && follow(stateRows[cursor].node ?? stateRows[parentRow()].node),
};
