// The timeline. Calls stand in order rather than to scale, so that a night's pause does not squeeze the work into
// a line.

const pictureLeft = 72;

function svg(tag, attributes, ...children) {
  const node = fill(document.createElementNS("http://www.w3.org/2000/svg", tag), children);
  Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
  return node;
}

// Makes a shape lead to a call.
function asTarget(shape, call, title) {
  shape.classList.add("target");
  shape.onclick = () => goTo({call: call.id}, shape);
  return fill(shape, [svg("title", {}, title)]);
}

function outcomeBars(group, x, width) {
  let y = 38;
  return ["failed", "denied", "interrupted", "unknown", "ok"].map(outcome => {
    const some = group.filter(call => call.outcome === outcome);
    if (some.length === 0) return false;
    const height = 30 * some.length / group.length;
    const bar = svg("rect", {x, y, height, width, class: outcome});
    y += height;
    return asTarget(bar, some[0], `${some.length} ${outcome}: ${startOf(actionOf(some[0]), 200)}`);
  });
}

function findingDot(group, x, step) {
  const call = group.find(one => severityOf(one) === "high") ?? group.find(isFlagged);
  if (!call) return false;
  const isHigh = severityOf(call) === "high";
  const dot = svg("circle", {cx: x + step / 2, cy: isHigh ? 14 : 26, r: Math.min(5, 1 + step / 2), class: severityOf(call)});
  return asTarget(dot, call, call.findings[0].message);
}

function callColumns(width) {
  const columns = Math.min(calls.length, Math.floor(width / 5));
  const step = width / columns;
  const firstOf = column => Math.ceil(column * calls.length / columns);
  const shapes = [];
  for (let column = 0; column < columns; ++column) {
    const group = calls.slice(firstOf(column), firstOf(column + 1));
    const x = pictureLeft + column * step;
    shapes.push(outcomeBars(group, x, step - 1), findingDot(group, x, step));
  }
  return shapes;
}

// The stretches of a week or more without a call, the longest first. `at` is the index of the call after it.
const pauses = calls.map((call, at) => ({at, days: at && Math.floor((instantOf(call) - instantOf(calls[at - 1])) / oneDay)}))
  .filter(pause => pause.days >= 7).sort((a, b) => b.days - a.days);

// Gives a function that makes a label from x on, unless that would run into another or across a barrier.
function labelRow(y, right, barriers = []) {
  const taken = barriers.map(x => [x, x]);
  return (x, text, className = "low") => {
    const end = x + 7 * text.length + 8;
    if (end > right || taken.some(([from, to]) => from < end && to > x)) return false;
    taken.push([x, end]);
    return svg("text", {x: x + 3, y, class: className}, text);
  };
}

// A date never stands across a pause, so it holds for all that is above it.
function timeLabels(width) {
  const xOf = at => pictureLeft + width * at / calls.length;
  const right = pictureLeft + width + 12;
  const [first, last] = [calls[0], calls.at(-1)];
  const isShort = instantOf(last) - instantOf(first) < 3 * oneDay;
  const timeAt = at => calls[at].local.slice(0, isShort ? 16 : 10);
  const date = labelRow(119, right, pauses.map(({at}) => xOf(at)));
  const note = labelRow(135, right);
  const end = `to ${last.local.slice(0, 16)}`;
  const shapes = [note(right - 7 * end.length - 8, end), note(pictureLeft, `from ${first.local.slice(0, 16)}`)];
  for (const {at, days} of pauses) {
    const title = svg("title", {}, `No call for ${days} days, from ${dayOf(calls[at - 1])} to ${dayOf(calls[at])}`);
    shapes.push(svg("line", {x1: xOf(at), x2: xOf(at), y1: 4, y2: 123, class: "pause"}, title),
                date(xOf(at), timeAt(at)), note(xOf(at), `${days} days later`, "pause"));
  }
  const spacing = 100;
  let labelled = "";
  for (let x = 0; x < width; x += spacing) {
    const at = Math.floor(x * calls.length / width);
    const label = timeAt(at) !== labelled && date(xOf(at), timeAt(at));
    if (label) labelled = timeAt(at);
    shapes.push(label);
  }
  return shapes;
}

function commitTicks(width) {
  const hashWidth = 65;
  const shapes = [];
  let callsBefore = 0;
  let ticked = -Infinity;
  let labelled = -Infinity;
  for (const item of data.items) {
    if (item.type === "call") ++callsBefore;
    const x = pictureLeft + width * callsBefore / calls.length;
    if (item.type !== "commit" || x - ticked < 3) continue;
    const hash = item.hash.slice(0, 7);
    const leading = shape => asTarget(shape, calls[Math.max(0, callsBefore - 1)], `${hash} ${item.subject ?? ""}`);
    shapes.push(leading(svg("rect", {x: x - 1.5, y: 72, width: 2, height: 20, class: "commit"})));
    ticked = x;
    const isAtEnd = x + hashWidth > pictureLeft + width;
    const hasRoom = commitByHash.size * hashWidth < width && x - labelled > (isAtEnd ? 2 : 1) * hashWidth;
    if (hasRoom) {
      const position = isAtEnd ? {x: x - 6, "text-anchor": "end"} : {x: x + 6};
      shapes.push(leading(svg("text", {...position, y: 88, class: "commit"}, hash)));
      labelled = x;
    }
  }
  return shapes;
}

function picture(fullWidth) {
  const width = Math.max(100, fullWidth - pictureLeft - 12);
  const lanes = ["Findings", "Calls", "Commits", data.zone]
    .map((name, lane) => svg("text", {x: 8, y: 26 + 31 * lane, class: "low"}, name));
  return svg("svg", {viewBox: `0 0 ${fullWidth} 144`, role: "img",
                     "aria-label": "Calls in order, with findings above and commits below"},
             lanes, callColumns(width), commitTicks(width), timeLabels(width));
}

function pictureKey() {
  const entry = (className, sign, meaning) => [html("span", "word", html("span", `swatch ${className}`, sign), ` ${meaning}`), " \u2002"];
  return html("p", "low", entry("high", "●", "high"), entry("medium", "●", "medium"), entry("ok", "■", "ok"),
    entry("failed", "■", "failed"), entry("denied", "■", "denied or interrupted"), entry("unknown", "■", "unknown"),
    entry("commit", "|", "commit"), pauses.length > 0 && entry("pause", "┆", "a week or more without a call"),
    "Calls are in order, not to scale.", !isForPaper && " Click a mark to open its call.");
}
