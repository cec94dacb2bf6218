// The parts that the views are made of. Text only ever enters the page as text nodes.

function filled(node, classes, children) {
  if (classes.length > 0) node.setAttribute("class", classes.join(" "));
  for (const child of children.flat(Infinity)) {
    if (child === null || child === undefined || child === false) continue;
    if (child instanceof Node || typeof child !== "object") node.append(child);
    else for (const [name, value] of Object.entries(child)) node.setAttribute(name, value);
  }
  return node;
}

/** html("a.big", {href: "#top"}, "Top"): plain objects among the children are attributes. */
function html(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElement(tag), classes, children);
}

function svg(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), classes, children);
}

function refill(node, ...children) {
  node.replaceChildren();
  filled(node, [], children);
}

function lineLink(place) {
  return sourceOf(place)
    ? html("a", { href: `#${lineId(place)}` }, lineName(place))
    : html("span.faint", lineName(place));
}

const quotedLine = (place) => html("span.quote", lineLink(place), " ", html("code", lineText(place)));
const detailsBox = () => html("div.details", { role: "status", "aria-live": "polite" });

function findingNote({ kind, severity, message }) {
  const isError = severity === "error";
  const title = `${isError ? "✗" : "▲"} ${severity}: ${kind}`;
  return html(`div.note.${isError ? "bad" : "warn"}`, html("b", title), html("div.lines", message));
}

/** A row of buttons, of which one is pressed. Returns the row, and a function that presses one. */
function chooser(label, captions, choose) {
  const press = (chosen) => {
    for (const [at, button] of buttons.entries()) button.setAttribute("aria-pressed", at === chosen);
    choose(chosen);
  };
  const buttons = captions.map((caption) => html("button", { type: "button" }, caption));
  for (const [at, button] of buttons.entries()) button.addEventListener("click", () => press(at));
  return [html("div.chooser", { role: "group", "aria-label": label }, buttons), press];
}

/**
 * Makes rows of items one tab stop, walked with the arrow keys. Each item has a `node`, and a row
 * may have holes. Hovering previews an item, and focusing or clicking pins it.
 */
function explorable(container, rows, { preview, pin, name }) {
  const items = new Map(
    rows
      .flat()
      .filter(Boolean)
      .map((item) => [item.node, item]),
  );
  const itemAt = (event) => items.get(event.target.closest("[tabindex]"));
  let stop = null;
  const makeStop = (item) => {
    stop?.node.setAttribute("tabindex", -1);
    item?.node.setAttribute("tabindex", 0);
    stop = item;
  };
  for (const node of items.keys()) node.setAttribute("tabindex", -1);
  makeStop(items.values().next().value);

  container.addEventListener("mouseover", (event) => itemAt(event) && preview(itemAt(event)));
  container.addEventListener("mouseleave", () => preview(null));
  container.addEventListener("focusin", (event) => {
    const item = itemAt(event);
    if (!item) return;
    makeStop(item);
    item.node.setAttribute("aria-label", name(item));
    pin(item);
  });
  container.addEventListener("keydown", (event) => {
    const moves = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
    if (!moves[event.key] || !itemAt(event)) return;
    event.preventDefault();
    const [down, right] = moves[event.key];
    const row = rows.findIndex((candidates) => candidates.includes(stop));
    const inOrder = [...items.values()];
    const nextRow = rows[row + down] ?? [];
    const next =
      right !== 0
        ? inOrder[inOrder.indexOf(stop) + right]
        : (nextRow[rows[row].indexOf(stop)] ?? nextRow.findLast(Boolean));
    next?.node.focus();
  });
}

/** Rows of square cells, each row with a label before it and perhaps a note after. */
function cellGrid({ label, rows, size, columnLabels, ...handlers }) {
  const rowNode = ({ label, cells, note }) =>
    html(
      "div.row",
      { role: "row" },
      html("span.label", label),
      cells.map((cell) => cell?.node ?? html("i.hole")),
      note && html("span.aside", note),
    );
  const ruler =
    columnLabels &&
    html(
      "div.row.ruler",
      { "aria-hidden": true },
      html("span.label"),
      columnLabels.map((text) => html("i.hole", text)),
    );
  const grid = html("div.cells", { role: "grid", "aria-label": label }, ruler, rows.map(rowNode));
  grid.style.setProperty("--cell", `${size}px`);
  grid.style.setProperty("--label", `${Math.max(...rows.map((row) => `${row.label}`.length))}ch`);
  explorable(
    grid,
    rows.map((row) => row.cells),
    handlers,
  );
  return grid;
}

const cellNode = (classes, text = "") => html(["i", ...classes].join("."), { role: "gridcell" }, text);

/** Curved arrows between nodes, drawn over or under a container and kept in step with its size. */
function arrowLayer(container) {
  const layer = svg("svg.arrows", { "aria-hidden": true });
  let arrows = [];
  const draw = () => {
    const origin = container.getBoundingClientRect();
    const boxOf = (node) => {
      const { left, top, width, height } = node.getBoundingClientRect();
      const x = left - origin.left + container.scrollLeft + width / 2;
      return { x, y: top - origin.top + height / 2, width, height };
    };
    refill(
      layer,
      arrows.map(({ from, to, kind, route }) => arrow(route(boxOf(from), boxOf(to)), kind)),
    );
  };
  container.append(layer);
  new ResizeObserver(draw).observe(container);
  addEventListener("scroll", () => container.querySelector(".sticky") && draw(), { passive: true });
  return (wanted) => {
    arrows = wanted;
    draw();
  };
}

/** `points` are the start, the two control points and the end of a curve. */
function arrow(points, kind) {
  const [start, first, second, end] = points;
  const d = `M${start} C${first} ${second} ${end}`;
  const angle = (Math.atan2(end[1] - second[1], end[0] - second[0]) * 180) / Math.PI;
  return svg(
    `g.${kind}`,
    svg("path.halo", { d }),
    svg("path.shaft", { d }),
    svg("path.head", { d: "M1,0 l-9,-4.5 v9z", transform: `translate(${end}) rotate(${angle})` }),
  );
}

/** A card with a heading and a sentence on how to read it. */
function view(id, title, lead, ...body) {
  return html(
    "section.card",
    { id, "aria-labelledby": `${id}-title` },
    html("h2", { id: `${id}-title` }, title),
    html("p.faint", lead),
    body,
  );
}
