// Streams and events, as a diagram of what must come before what.

const HOST = -1;
const stepsIn = (clock, stream) => clock.find(([id]) => id === stream)?.[1] ?? 0;

function titleOf(call, ordering) {
  const event = new Map(ordering.event_names).get(call.event);
  const end = (side) => side.name || (side.on_host ? "host" : "device");
  return {
    kernel: `run ${call.kernel.slice(0, 60)}`,
    copy: `copy ${end(call.from)} → ${end(call.to)}`,
    fill: `fill ${end(call.to)}`,
    callback: "run a host function",
    release: call.name === "cudaMallocAsync" ? "allocate memory" : "free memory",
    record: `⚑ record ${event}`,
    wait: `wait for ⚑ ${event}`,
  }[call.role];
}

/** A box for each step, each wait in a stream, and each time that the host waited or should have. */
function boxesOf(ordering) {
  const boxes = [];
  for (const call of ordering.calls) {
    const own = call.role !== "other" && {
      call,
      lane: call.stream,
      role: call.role,
      clock: call.after,
      title: titleOf(call, ordering),
    };
    if (own && own.role !== "wait") own.count = stepsIn(call.after, call.stream);
    if (own) boxes.push(own);
    if (call.waited_for.length > 0) {
      boxes.push({
        call,
        lane: HOST,
        role: "host",
        clock: call.waited_for,
        partner: own,
        title: own ? "waits for this call" : "waits here",
      });
    }
  }
  for (const hazard of ordering.hazards) {
    const finding = findingFor(hazard.finding);
    const sides = hazard.work.map(([stream, count]) => boxes.find((box) => box.lane === stream && box.count === count));
    if (!finding || sides.includes(undefined)) continue;
    if (sides.length === 1) {
      const wait = boxes.findIndex((box) => box.lane === HOST && isCovered(sides[0], box));
      sides.push({
        call: { location: finding.locations[0], name: "host code" },
        lane: HOST,
        role: "early",
        clock: [],
        title: "uses the memory",
        floats: true,
      });
      boxes.splice(wait < 0 ? boxes.length : boxes.indexOf(boxes[wait].partner || boxes[wait]), 0, sides[1]);
    }
    sides[1].rival = sides[0];
    for (const side of sides) side.hazard = finding.summary;
  }
  return boxes;
}

const isCovered = (step, box) => step.count !== undefined && stepsIn(box.clock, step.lane) >= step.count;

/** Gives each box all that is sure to come before it, the few that it directly follows, and a row. */
function order(boxes) {
  boxes.forEach((box, at) => {
    const known = boxes
      .slice(0, at)
      .filter(
        (earlier) => earlier.lane === box.lane || isCovered(earlier, box) || (earlier.lane === HOST && !earlier.floats),
      );
    box.before = new Set(known.flatMap((earlier) => [earlier, ...earlier.before]));
    box.direct = known.filter((earlier) => !known.some((other) => other.before.has(earlier)));
    box.row = Math.max(0, ...known.map((earlier) => earlier.row + (earlier === box.partner ? 0 : 1)));
    if (box.floats) box.row = Math.max(box.row, box.rival.row);
  });
}

function downwards(from, to) {
  if (Math.abs(from.y - to.y) < from.height / 2) {
    const side = Math.sign(to.x - from.x);
    const [start, end] = [from.x + (side * from.width) / 2, to.x - (side * to.width) / 2];
    return [
      [start, from.y],
      [start, from.y],
      [start, from.y],
      [end, to.y],
    ];
  }
  const shift = Math.sign(Math.round(to.x - from.x)) * 30;
  const [start, end] = [
    [from.x + shift, from.y + from.height / 2],
    [to.x - shift, to.y - to.height / 2],
  ];
  return [start, [start[0], end[1] - 6], [end[0] - shift, end[1] - 22], end];
}

function arrowsOf(boxes) {
  return boxes.flatMap((box) => [
    // After a call that waits, the next in its stream follows it plainly, without a detour by the host.
    ...box.direct
      .map((earlier) => (earlier.partner && earlier.partner.lane === box.lane ? earlier.partner : earlier))
      .map((earlier) => ({ from: earlier.node, to: box.node, kind: "then", route: downwards })),
    ...(box.rival
      ? [
          [box.rival, box],
          [box, box.rival],
        ]
      : []
    ).map(([from, to]) => ({ from: from.node, to: to.node, kind: "clashes", route: sideways })),
  ]);
}

function sideways(from, to) {
  const side = Math.sign(to.x - from.x);
  const [start, end] = [
    [from.x + (side * from.width) / 2, from.y],
    [to.x - (side * to.width) / 2, to.y],
  ];
  const middle = (start[0] + end[0]) / 2;
  return [start, [middle, start[1]], [middle, end[1]], end];
}

function boxDetails(box, boxes) {
  const isWork = (other) => ["kernel", "copy", "fill"].includes(other.role);
  const overlaps = boxes.filter((other) => isWork(other) && relationOf(other, box) === "overlaps");
  return [
    html("h3", box.title),
    html("p", quotedLine(box.call.location)),
    box.hazard && html("p.bad", `✗ ${box.hazard}`),
    box.role === "wait" &&
      box.clock.length === 0 &&
      html("p.warn", "▲ That event had not been recorded yet, so this waits for nothing."),
    box.role === "host" && html("p", "The host stops here until the work that points to it is done."),
    isWork(box) &&
      html(
        "p",
        overlaps.length === 0
          ? "No other kernel or copy can run at the same time."
          : `It may run before, after or along with ${counted(overlaps.length, "other kernel or copy", "other kernels and copies")}.`,
      ),
  ];
}

function relationOf(other, box) {
  if (other === box) return "chosen";
  if (other.partner === box) return "";
  return box.before.has(other) ? "earlier" : other.before.has(box) ? "later" : "overlaps";
}

function streamsView() {
  const ordering = accesses?.ordering;
  const boxes = ordering ? boxesOf(ordering) : [];
  if (boxes.length < 2) return null;
  order(boxes);
  const lanes = [HOST, ...sortedSet(boxes.map((box) => box.lane).filter((lane) => lane !== HOST))];
  const names = new Map([[HOST, "host (CPU)"], ...ordering.stream_names]);
  const at = (node, row, lane) => {
    node.style.gridArea = `${row} / ${lanes.indexOf(lane) + 1}`;
    return node;
  };
  const rows = range(Math.max(...boxes.map((box) => box.row)) + 1).map(() => lanes.map(() => null));
  for (const box of boxes) {
    const { location, bytes } = box.call;
    const facts = [
      location?.line && lineName(location),
      box.role === "host" && !box.partner && box.call.name,
      box.lane !== HOST && bytes > 0 && inBytes(bytes),
      box.role === "wait" && box.clock.length === 0 && "▲ not yet recorded",
    ];
    box.tag = html("span.tag");
    box.node = at(
      html(
        `div.box.${box.role}${box.hazard ? ".hazard" : ""}`,
        { role: "button" },
        html("b", box.hazard && "✗ ", box.title),
        html("span.faint", facts.filter(Boolean).join(" · ")),
        box.tag,
      ),
      box.row + 2,
      box.lane,
    );
    rows[box.row][lanes.indexOf(box.lane)] = box;
  }
  const diagram = html(
    "div.diagram",
    lanes.map((lane) => [at(html("div.track"), 1, lane), at(html("b.heading", names.get(lane)), 1, lane)]),
    boxes.map((box) => box.node),
  );
  diagram.style.setProperty("--lanes", lanes.length);
  diagram.style.setProperty("--rows", rows.length + 1);

  const details = detailsBox();
  let pinned = boxes.find((box) => box.rival) ?? boxes.find((box) => box.role === "kernel") ?? boxes[0];
  const show = (chosen) => {
    for (const box of boxes) {
      const relation = relationOf(box, chosen);
      box.node.dataset.relation = relation;
      box.tag.textContent =
        { earlier: "↑ before", later: "↓ after", overlaps: "⇄ any order", chosen: "● chosen" }[relation] ?? "";
    }
    refill(details, boxDetails(chosen, boxes));
  };
  explorable(diagram, rows, {
    name: (box) => box.title,
    preview: (box) => show(box ?? pinned),
    pin: (box) => {
      pinned = box;
      show(pinned);
    },
  });
  show(pinned);
  arrowLayer(diagram)(arrowsOf(boxes));
  return view(
    "streams",
    "Streams and events",
    "Each column is a queue of work, which runs from the top down. An arrow means “must finish before”. Boxes with no " +
      "path of arrows between them can run in either order, or at once; a dotted line between two is a race. Point at " +
      "a box to compare the others with it. This shows order, and not time.",
    html("div.ordering", diagram, html("div", html("div.pinned", details))),
    ordering.calls_left_out > 0 && html("p.faint", `${counted(ordering.calls_left_out, "later call")} not shown.`),
  );
}
