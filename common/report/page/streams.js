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
  for (const box of boxes) box.races = [];
  for (const hazard of ordering.hazards) {
    const finding = findingFor(hazard.finding);
    const sides = hazard.work.map(([stream, count]) => boxes.find((box) => box.lane === stream && box.count === count));
    if (!finding || sides.includes(undefined)) continue;
    if (sides.length === 1) sides.push(earlyUseOf(sides[0], finding, boxes));
    sides[0].races.push({ rival: sides[1], finding });
    sides[1].races.push({ rival: sides[0], finding, isLater: true });
  }
  return boxes;
}

/** Adds a box for host code that did not wait for some work, just before the host does wait. */
function earlyUseOf(work, finding, boxes) {
  const wait = boxes.find((box) => box.lane === HOST && isCovered(work, box));
  const place = wait ? boxes.indexOf(wait.partner || wait) : boxes.length;
  if (boxes[place - 1].finding === finding) return boxes[place - 1];
  const call = { location: finding.locations[0], name: "host code" };
  boxes.splice(place, 0, {
    call,
    finding,
    lane: HOST,
    role: "early",
    clock: [],
    title: "uses the memory",
    floats: true,
    races: [],
  });
  return boxes[place];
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
    if (box.floats) box.row = Math.max(box.row, ...box.races.map(({ rival }) => rival.row ?? 0));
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

function arrowsOf(boxes, lanes) {
  return boxes.flatMap((box) => [
    // After a call that waits, the next in its stream follows it plainly, without a detour by the host.
    ...box.direct
      .map((earlier) => (earlier.partner && earlier.partner.lane === box.lane ? earlier.partner : earlier))
      .map((earlier) => ({ from: earlier.node, to: box.node, kind: "then", route: downwards })),
    ...box.races
      .filter(({ isLater }) => isLater)
      .map(({ rival }) => {
        const [from, to] = rival.row <= box.row ? [rival, box] : [box, rival];
        const areNeighbours = Math.abs(lanes.indexOf(from.lane) - lanes.indexOf(to.lane)) === 1;
        return {
          from: from.node,
          to: to.node,
          kind: "clashes",
          isTwoWay: true,
          route: areNeighbours ? sideways : roundabout,
        };
      }),
  ]);
}

/** Past the columns in between, and through no box of theirs. */
function roundabout(from, to) {
  const side = Math.sign(to.x - from.x);
  const [x, bottom] = [from.x - from.width / 2 + 10, from.y + from.height / 2];
  const below = to.y - to.height / 2 > bottom;
  const [level, end] = [bottom + 19, to.x - (side * to.width) / 2];
  const start = [
    [x, bottom],
    [x, level],
  ];
  if (!below) return straight([...start, [to.x - to.width / 2 + 10, level], [to.x - to.width / 2 + 10, bottom]]);
  return straight([...start, [end - side * 17, level], [end - side * 17, to.y + 12], [end, to.y + 12]]);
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

function boxDetails(box, boxes, names) {
  const isWork = (other) => ["kernel", "copy", "fill"].includes(other.role);
  const overlaps = boxes.filter((other) => isWork(other) && relationOf(other, box) === "overlaps");
  return [
    html("h3", box.title),
    html("p", quotedLine(box.call.location)),
    [...new Set(box.races.map(({ finding }) => finding))].map(({ summary }) => html("p.bad", `✗ ${summary}`)),
    box.races.length > 1 &&
      html(
        "p",
        "It races with ",
        box.races.map(({ rival }) => `“${rival.title}” in ${names.get(rival.lane)}`).join(", and "),
        ".",
      ),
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
        `div.box.${box.role}${box.races.length > 0 ? ".hazard" : ""}`,
        { role: "button" },
        html("b", box.races.length > 0 && "✗ ", box.title),
        html("span.faint", facts.filter(Boolean).join(" · ")),
        box.tag,
      ),
      box.row + 2,
      box.lane,
    );
    rows[box.row][lanes.indexOf(box.lane)] = box;
  }
  const diagram = html(
    "div.diagram.strip",
    lanes.map((lane) => [at(html("div.track"), 1, lane), at(html("b.heading", names.get(lane)), 1, lane)]),
    boxes.map((box) => box.node),
  );
  diagram.style.setProperty("--lanes", lanes.length);
  diagram.style.setProperty("--rows", rows.length + 1);

  const details = detailsBox();
  const racing = boxes
    .filter((box) => box.races.length > 0)
    .reverse()
    .sort((a, b) => b.races.length - a.races.length);
  let pinned = racing[0] ?? boxes.find((box) => box.role === "kernel") ?? boxes[0];
  const show = (chosen) => {
    for (const box of boxes) {
      const relation = relationOf(box, chosen);
      box.node.dataset.relation = relation;
      box.tag.textContent =
        { earlier: "↑ before", later: "↓ after", overlaps: "⇄ any order", chosen: "● chosen" }[relation] ?? "";
    }
    refill(details, boxDetails(chosen, boxes, names));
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
  pinned.becomeStop();
  const drawArrows = arrowLayer(diagram);
  fitted(diagram, () => {
    reveal(pinned.node);
    drawArrows(arrowsOf(boxes, lanes));
  });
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
