// Text from the model only ever enters the page as text nodes.
"use strict";

const byId = (id) => document.getElementById(id);
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function element(tag, className, ...content) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...content);
  return made;
}

function styled(made, style) {
  Object.assign(made.style, style);
  return made;
}

// Only the rows in view exist, so a list's length costs nothing. An empty list says why it is.
function list(box, height, count, makeRow, whyEmpty) {
  const rows = box.appendChild(element("div", "rows"));
  box.style.setProperty("--row", `${height}px`);
  const resize = () => (rows.style.height = count() ? `${count() * height}px` : "");
  const draw = () => {
    resize();
    const first = Math.floor(box.scrollTop / height);
    const end = Math.min(count(), first + Math.ceil(box.clientHeight / height) + 1);
    rows.replaceChildren(...(count() ? [] : [element("div", "note", whyEmpty())]));
    for (let index = first; index < end; index++) {
      rows.appendChild(makeRow(index)).style.top = `${index * height}px`;
    }
  };
  // Shows the rows from `first` to `last`, or as many of the earlier ones as fit.
  const reveal = (first, last = first) => {
    resize();
    const lowest = rows.offsetTop + (last + 2) * height - box.clientHeight;
    box.scrollTop = Math.min(Math.max(box.scrollTop, lowest), (first - 1) * height);
    draw();
  };
  box.addEventListener("scroll", draw);
  new ResizeObserver(draw).observe(box);
  return { rows, draw, reveal };
}
