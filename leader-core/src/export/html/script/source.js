// The model's text: what the current step ran, and at the end what failed.

// Source starts at its keyword, so the later lines lose the indent that they all share.
function listing({ file, line, source }, marked, className) {
  const [first, ...rest] = source.split("\n");
  const indent = rest.reduce((least, text) => (text.trim() ? Math.min(least, text.search(/\S/)) : least), Infinity);
  const block = element("div", "listing");
  if (file !== trace.file) block.append(element("div", "faint", element("span", "number"), file));
  [first, ...rest.map((text) => text.slice(indent))].forEach((text, offset) => {
    const number = element("span", "number", line ? line + offset : "");
    block.append(element("div", line && marked.includes(line + offset) ? className : "", number, text));
  });
  return block;
}

function showSource() {
  const shown = (excerpts, className) => excerpts.map(([excerpt, ...lines]) => listing(trace.excerpts[excerpt], lines, className));
  const failing = current >= last ? trace.failing : [];
  const ran = (trace.rules[trace.steps[current]?.rule] ?? []).filter(([excerpt]) => !failing.some(([other]) => other === excerpt));
  const blocks = [...shown(failing, "culprit"), ...shown(ran, "acting")];
  const box = byId("source");
  box.replaceChildren(...(blocks.length ? blocks : [element("div", "note", "The model has no source text for this.")]));
  const marked = box.querySelector(".culprit, .acting");
  box.scrollTop = marked ? marked.offsetTop - box.clientHeight / 3 : 0;
}
