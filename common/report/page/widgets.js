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

const fitters = [];

/** Calls draw(width) once the node is in the page, and again whenever its width changes. */
function fitted(node, draw) {
  let drawnAt = 0;
  fitters.push(() => {
    if (node.clientWidth === drawnAt) return;
    drawnAt = node.clientWidth;
    draw(drawnAt);
  });
}

function fitAll() {
  for (const fit of fitters) fit();
}

/** Scrolls the strip that holds a node, until the node can be seen. */
function reveal(node) {
  const strip = node?.closest(".strip");
  if (!strip) return;
  const [outer, inner] = [strip, node].map((part) => part.getBoundingClientRect());
  if (inner.top < outer.top || inner.bottom > outer.bottom) strip.scrollTop += inner.top - outer.top - outer.height / 2;
  if (isInSight(node)) return;
  strip.scrollLeft += inner.left + inner.width / 2 - outer.left - outer.width / 2;
}

function isInSight(node) {
  const [outer, inner] = [node.closest(".strip") ?? node, node].map((part) => part.getBoundingClientRect());
  return inner.left >= outer.left - 1 && inner.right <= outer.right + 1;
}

/**
 * Makes rows of items one tab stop, walked with the arrow keys. Each item has a `node`, and a row
 * may have holes. Hovering previews an item. A click, Enter or an arrow key pins it, but Tab does
 * not: it only passes through. Each item gains `becomeStop`, which makes Tab land there.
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
  for (const [node, item] of items) {
    node.setAttribute("tabindex", -1);
    item.becomeStop = () => container.contains(document.activeElement) || makeStop(item);
  }
  makeStop(items.values().next().value);

  container.addEventListener("mouseover", (event) => itemAt(event) && preview(itemAt(event)));
  container.addEventListener("mouseleave", () => preview(null));
  const arrive = (item) => {
    makeStop(item);
    item.node.setAttribute("aria-label", name(item));
  };
  const choose = (item) => {
    if (!item) return;
    arrive(item);
    item.node.focus();
    pin(item);
  };
  container.addEventListener("focusin", (event) => itemAt(event) && arrive(itemAt(event)));
  container.addEventListener("click", (event) => choose(itemAt(event)));
  container.addEventListener("keydown", (event) => {
    if (["Enter", " "].includes(event.key) && itemAt(event)) {
      event.preventDefault();
      choose(itemAt(event));
    }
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
    choose(next);
  });
}

/** Rows of cells, each row with a label before it and perhaps a note after. */
function cellGrid({ label, rows, size, width = size, columnLabels, ...handlers }) {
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
  const grid = html("div.cells.strip", { role: "grid", "aria-label": label }, ruler, rows.map(rowNode));
  grid.style.setProperty("--cell", `${size}px`);
  grid.style.setProperty("--cell-width", `${width}px`);
  grid.style.setProperty("--label", `${Math.max(...rows.map((row) => `${row.label}`.length))}ch`);
  explorable(
    grid,
    rows.map((row) => row.cells),
    handlers,
  );
  return grid;
}

const cellNode = (classes, text = "") => html(["i", ...classes].join("."), { role: "gridcell" }, text);

/**
 * Arrows between nodes, kept in step with a container's size and with all scrolling in it. Each has
 * a `route`, which turns two boxes into a start and three more points for each curve.
 */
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
    // An end that has been scrolled away lies under something else, at which the arrow would seem to point.
    const canReach = (node) => node.closest(".strip") === container || isInSight(node);
    refill(
      layer,
      arrows
        .filter(({ from, to }) => canReach(from) && canReach(to))
        .map(({ from, to, route, ...looks }) => arrow(route(boxOf(from), boxOf(to)), looks)),
    );
  };
  container.append(layer);
  new ResizeObserver(draw).observe(container);
  container.addEventListener("scroll", draw, { capture: true, passive: true });
  const followPage = () => {
    if (!container.isConnected) removeEventListener("scroll", followPage);
    else if (container.querySelector(".sticky")) draw();
  };
  addEventListener("scroll", followPage, { passive: true });
  return (wanted) => {
    arrows = wanted;
    draw();
  };
}

/** The route along straight lines between some corners. */
const straight = ([start, ...corners]) => [
  start,
  ...corners.flatMap((corner, at) => [corners[at - 1] ?? start, corners[at - 1] ?? start, corner]),
];

function arrow(points, { kind, isTwoWay }) {
  const d = `M${points[0]} C${points.slice(1).join(" ")}`;
  const head = ([tip, ...others]) => {
    const behind = others.find(([x, y]) => x !== tip[0] || y !== tip[1]) ?? tip;
    const angle = (Math.atan2(tip[1] - behind[1], tip[0] - behind[0]) * 180) / Math.PI;
    return svg("path.head", { d: "M1,0 l-9,-4.5 v9z", transform: `translate(${tip}) rotate(${angle})` });
  };
  return svg(
    `g.${kind}`,
    svg("path.halo", { d }),
    svg("path.shaft", { d }),
    head(points.toReversed()),
    isTwoWay && head(points),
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
