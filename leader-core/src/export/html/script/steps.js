// The list of steps, and the pane that says what the current one did.

// More changes than this are left to the state's tree.
const MOST_CHANGES = 500;

// `loop_start` is a state, so the steps that repeat are those after it.
const isLooping = (index) => trace.loop_start !== null && index > trace.loop_start;

function tags(index) {
  const loop = (text) => element("span", "tag", text);
  const failure = (text) => element("span", "tag failure", text);
  const found = index - 1 === trace.loop_start ? [loop("loop starts")] : [];
  if (index < last) return found;
  if (trace.steps[index].failed) return [failure("fails")];
  if (trace.loop_start !== null) return [...found, loop(trace.loop_start === last ? "then stays for ever" : `back to state ${trace.loop_start}`)];
  return [failure({ deadlock: "then deadlock", invariant: "breaks the invariant" }[trace.kind] ?? "leads to the failure")];
}

const stepName = (step) => step.event?.sentence ?? step.title;

function stepRow(index) {
  const step = trace.steps[index];
  const title = element("div", "title", element("span", "number", index), ...tags(index), stepName(step).replace(/^rule (?=")/, ""));
  const row = element("div", "row step", title, ...(charted ? [chartCell(step.event)] : []));
  Object.assign(row, { id: `step-${index}`, role: "option", ariaSelected: index === current, title: stepName(step) });
  row.classList.toggle("idle", !changesFiltered(step));
  row.classList.toggle("looping", isLooping(index));
  row.onclick = () => go(index);
  return row;
}

const stepList = list(byId("steps"), charted ? 28 : 22, () => last + 1, stepRow, () => noRun);

function fitSteps() {
  if (charted) layOutChart(byId("steps"), stepList.rows);
  stepList.reveal(current);
  if (trace.steps[current]?.event) revealEvent(byId("steps"), trace.steps[current].event);
}

function changeRows(leaf) {
  const row = (...content) => {
    const name = Object.assign(element("button", "", leaf.path), { title: "Follow this variable", onclick: () => follow(leaf) });
    return element("li", "", name, ...content);
  };
  const [value, old] = [valueAt(leaf, current), valueAt(leaf, current - 1)];
  const assigned = [row(" = ", element("mark", "", asText(value)), element("del", "", asText(old)))];
  if (!value.items || !old.items) return assigned;
  const { kept, gone } = compareItems(leaf);
  const added = kept.filter(({ added }) => added).map(({ item }) => row(" += ", element("mark", "", item)));
  const rows = [...gone.map((item) => row(" -=", element("del", "", item))), ...added];
  return rows.length ? rows : assigned;
}

function countHiddenChanges() {
  const box = byId("changes");
  const below = () => [...box.children].filter((row) => row.offsetTop + row.offsetHeight > box.scrollTop + box.clientHeight + 1).length;
  // The sign itself takes room, so it is there before the rows are counted.
  Object.assign(byId("more"), { hidden: below() === 0, textContent: "↓" });
  byId("more").textContent = `↓ ${below()} more below`;
}

function showStep() {
  const step = trace.steps[current];
  const rows = changedLeaves(current).flatMap(changeRows);
  byId("steps").setAttribute("aria-activedescendant", `step-${current}`);
  byId("step-title").textContent = `${current}. ${stepName(step)}`;
  byId("output").textContent = step.output;
  byId("change-count").textContent = current ? counted(rows.length, "change") : "";
  const notes = [
    [step.failed && rows.length === 0, "This step fails, so it changes nothing."],
    [current === 0, "This makes the start state, which is shown below."],
    [rows.length === 0, "This step changes nothing."],
    [rows.length > MOST_CHANGES, `The state below has the other ${counted(rows.length - MOST_CHANGES, "change")}.`],
  ];
  const note = notes.filter(([applies]) => applies).map(([, text]) => element("li", "note", text))[0];
  byId("changes").replaceChildren(...rows.slice(0, MOST_CHANGES), ...(note ? [note] : []));
  byId("changes").scrollTop = 0;
  byId("more").hidden = true;
  countHiddenChanges();
}

byId("changes").onscroll = countHiddenChanges;
new ResizeObserver(countHiddenChanges).observe(byId("changes"));
byId("more").onclick = () => (byId("changes").scrollTop += byId("changes").clientHeight - 20);
