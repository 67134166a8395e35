// Moving through the trace, by keys and by the page's address.

// Browsers limit how often the address may change, so it waits while a key is held down.
let keyIsHeld = false;

function writeAddress() {
  const place = new URLSearchParams({ step: current });
  if (byId("filter").value) place.set("filter", byId("filter").value);
  if (byId("changed-only").checked) place.set("changes", "only");
  if (!keyIsHeld && last >= 0 && location.hash !== `#${place}`) history.replaceState(null, "", `#${place}`);
}

function readAddress() {
  const place = new URLSearchParams(location.hash.slice(1));
  byId("changed-only").checked = place.has("changes");
  setFilter((byId("filter").value = place.get("filter") ?? ""));
  const step = Number.parseInt(place.get("step"));
  go(Number.isNaN(step) ? last : step);
}

function go(index) {
  current = Math.max(0, Math.min(last, index));
  fitSteps();
  showSource();
  if (last < 0) return stateList.draw();
  showStep();
  showState();
  writeAddress();
}

function goToChange(direction) {
  let index = current + direction;
  while (trace.steps[index] && !changesFiltered(trace.steps[index])) index += direction;
  if (trace.steps[index]) go(index);
}

function follow(node) {
  setFilter((byId("filter").value = node.path));
  go(current);
}

const anywhere = {
  ArrowDown: () => go(current + 1),
  ArrowUp: () => go(current - 1),
  PageDown: () => go(current + 20),
  PageUp: () => go(current - 20),
  Escape: () => document.activeElement.blur(),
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
  t: () => byId("state").focus(),
  "/": () => byId("filter").focus(),
};
const keysWithin = { filter: { ...anywhere, Enter: anywhere.Escape }, state: { ...outsideFilter, ...treeKeys } };

addEventListener("keydown", (event) => {
  const action = (keysWithin[event.target.id] ?? outsideFilter)[event.key];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  keyIsHeld = event.repeat;
  action();
});
addEventListener("keyup", () => {
  keyIsHeld = false;
  writeAddress();
});
addEventListener("hashchange", readAddress);
addEventListener("resize", fitSteps);
byId("changed-only").onchange = () => go(current);
byId("filter").oninput = ({ target }) => {
  setFilter(target.value);
  go(current);
};

// A long condition is easier to read as it is written, which the source pane shows.
const isLong = trace.headline.length > 200 && trace.failing.length > 0;
document.title = byId("headline").textContent = isLong ? trace.title : trace.headline;
byId("message").hidden = !isLong;
byId("message").append(trace.headline);
byId("summary").textContent = [trace.place, last < 0 ? "" : counted(last, "step")].filter(Boolean).join(" · ");
byId("cases").replaceChildren(...trace.cases.map((text) => element("li", "", text)));
byId("step-pane").style.display = last < 0 ? "none" : "";
document.body.classList.toggle("charted", charted);
readAddress();
