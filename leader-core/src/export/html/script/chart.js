// The message sequence chart of a model of processes: a lifeline for each, and a row for each step.

// Processes of one name stand together, in the order of their indices.
const lifelines = [...new Set(trace.steps.flatMap(({ event }) => (event ? [event.actor, event.partner] : [])).filter(Boolean))];
lifelines.sort(new Intl.Collator("en", { numeric: true }).compare);
const lifelineOf = new Map(lifelines.map((name, position) => [name, position]));
const charted = lifelines.length > 0;
// The widths of the steps' titles, and of each lifeline's column.
let titleWidth = 0;
let spacing = 0;

function layOutChart(box, rows) {
  const longest = Math.max(...lifelines.map((name) => name.length));
  titleWidth = Math.round(Math.min(440, box.clientWidth * 0.45));
  spacing = Math.floor(Math.max((box.clientWidth - titleWidth) / lifelines.length, Math.min(140, 7 * longest + 8), 56));
  box.style.setProperty("--title-width", `${titleWidth}px`);
  box.style.setProperty("--lifeline", `${spacing}px`);
  const names = lifelines.map((name) => styled(Object.assign(element("div", "name", name), { title: name }), { width: `${spacing}px` }));
  const heading = Object.assign(element("div", "", element("div", "title")), { id: "lifelines", ariaHidden: true });
  names.forEach((name) => heading.append(name));
  byId("lifelines")?.remove();
  box.prepend(heading);
  heading.style.width = rows.style.width = `${titleWidth + spacing * lifelines.length}px`;
}

// Where a step's drawing begins and ends. A process that meets no other has a box on its lifeline.
function extent({ actor, partner }) {
  return [actor, partner ?? actor].map((name) => (lifelineOf.get(name) + 0.5) * spacing);
}

function chartCell(event) {
  const cell = styled(element("div", "chart"), { width: `${spacing * lifelines.length}px` });
  if (!event) return cell;
  const [from, to] = extent(event);
  if (from === to) {
    const room = 2 * Math.min(from, spacing * lifelines.length - from, 1.5 * spacing);
    cell.append(styled(element("div", "deed", event.text), { left: `${from}px`, maxWidth: `${room}px` }));
  } else {
    const arrow = element("div", from < to ? "arrow right" : "arrow left", element("span", "", event.text));
    cell.append(styled(arrow, { left: `${Math.min(from, to)}px`, width: `${Math.abs(to - from)}px` }));
  }
  return cell;
}

function revealEvent(box, event) {
  const [left, right] = extent(event).sort((a, b) => a - b);
  const least = titleWidth + right + spacing / 2 - box.clientWidth;
  box.scrollLeft = Math.min(Math.max(box.scrollLeft, least), left - spacing / 2);
}
