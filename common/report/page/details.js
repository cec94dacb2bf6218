// What is said about the block, thread or element that is being pointed at.

const MOST_LISTED = 6;

function listed(items, noun) {
  const rest = items.length - MOST_LISTED;
  return html(
    "ol",
    items.slice(0, MOST_LISTED).map((item) => html("li", item())),
    rest > 0 && html("li.faint", `and ${counted(rest, `more ${noun}`)}`),
  );
}

/** "read data[5]", or what a barrier does. */
function stepText(launch, { site, first, last = first }) {
  if (site.act === Act.barrier) return "waited for its block";
  if (site.act === Act.warpBarrier) return "waited for its warp";
  const array = launch.arrays[site.array];
  const name = elementName(array, first) + (last > first ? ` to ${elementName(array, last)}` : "");
  return [`${VERBS[site.act]} `, html("b", name), isOutside(array, first, last) && html("b.bad", " ! out of bounds")];
}

const cutShortNote = (block) =>
  block.cut_short && html("p.faint", "This block ran for a long time, and only its first steps were kept.");

function threadDetails(launch, block, thread, steps) {
  // A loop visits the same few lines again and again, so steps are grouped by line.
  const groups = new Map();
  for (const step of steps) {
    const isStray = step.site.array >= 0 && isOutside(launch.arrays[step.site.array], step.first, step.last);
    const key = `${launch.sites.indexOf(step.site)} ${isStray}`;
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(step);
  }
  const lines = new Map();
  for (const [first, ...others] of groups.values()) {
    const array = launch.arrays[first.site.array];
    const moved = others.some((step) => step.first !== first.first);
    const names = others.map((step) => array && elementName(array, step.first));
    const more = !moved
      ? `, ${others.length + 1} times`
      : others.length <= 3
        ? `, ${names.join(", ")}`
        : `, ${names[0]}, … ${names.at(-1)} (${others.length + 1} in all)`;
    if (!lines.has(first.site.line)) lines.set(first.site.line, []);
    lines.get(first.site.line).push(html("div", stepText(launch, first), others.length > 0 && more));
  }
  return [
    html("h3", capitalised(threadName(launch.shape, threadId(launch, block, thread)))),
    steps.length === 0 && html("p", "It touched no array."),
    listed(
      [...lines].map(([line, acts]) => () => [quotedLine(accesses.lines[line]), acts]),
      "line",
    ),
    cutShortNote(block),
  ];
}

function blockDetails(launch, block, footprint) {
  const sentence = (array, uses, how) => {
    const elements = sortedSet([...uses].filter(([, use]) => use[how]).map(([element]) => element));
    const outside = elements.filter((element) => isOutside(array, element)).length;
    return (
      elements.length > 0 &&
      html(
        "li",
        how === "read" ? "read " : "wrote ",
        counted(elements.length, "element"),
        " of ",
        html("b", array.name),
        ` (${span(elements[0], elements.at(-1))})`,
        outside > 0 && html("b.bad", ` ! ${outside} out of bounds`),
      )
    );
  };
  return [
    html("h3", `Block ${placeIn(launch.shape.grid, block.index)}`),
    footprint.size === 0 && html("p", "It touched no array."),
    html(
      "ol",
      [...footprint].map(([array, uses]) => ["read", "written"].map((how) => sentence(array, uses, how))),
    ),
    cutShortNote(block),
  ];
}

function verdictOn({ panel, key, mark }) {
  const { array, judgement } = panel;
  if (mark === "outside") {
    return html("p.bad", `! Out of bounds: ${array.name} has ${counted(array.elements, "element")}.`);
  }
  const wrong = judgement?.examples.find(({ index }) => panel.keyOf(index) === key);
  if (wrong) {
    const actual = wrong.actual === "" ? "was never set" : `is ${wrong.actual}`;
    return html("p.bad", `✗ ${elementName(array, wrong.index)} ${actual}, but should be ${wrong.expected}.`);
  }
  if (mark === "wrong" || mark === "missed") return html("p.bad", "✗ The test expects something else here.");
  return mark === "right" && html("p.good", "✓ This is what the test expects.");
}

/** For a launch of which only some blocks were kept, what is known of all of them. */
function summaryNote(launch, { panel, first, mark }) {
  if (isWhole(launch) || mark === "outside" || panel.array.cells.length === 0) return false;
  const { readers, writers } = summaryAt(panel.array, first);
  const by = (verb, blocks) => {
    const [low, high] = blocks.map((block) => placeIn(launch.shape.grid, block));
    return `${verb} by ${low === high ? `block ${low}` : `blocks from ${low} to ${high}`}. `;
  };
  const isCloseUp = panel.frame.width * panel.frame.height < panel.array.cell_width * panel.array.cell_height;
  return (
    !isCloseUp &&
    html("p", readers ? by("Read", readers) : "Never read. ", writers ? by("Written", writers) : "Never written.")
  );
}

function elementDetails(launch, cell, visits) {
  const distinct = new Map(
    visits.map((visit) => [
      `${threadId(launch, visit.block, visit.thread)} ${visit.site.line} ${visit.site.act}`,
      visit,
    ]),
  );
  const writersFirst = [...distinct.values()].sort((a, b) => Math.sign(b.site.act) - Math.sign(a.site.act));
  const item =
    ({ block, thread, site }) =>
    () => [
      capitalised(threadName(launch.shape, threadId(launch, block, thread))),
      " ",
      html("b", VERBS[site.act]),
      " it, ",
      lineLink(accesses.lines[site.line]),
    ];
  const isKnown = cell.panel.array.space === "shared" || (isWhole(launch) && cell.panel.array.space !== "result");
  return [
    html("h3", cell.panel.nameOf(cell)),
    verdictOn(cell),
    summaryNote(launch, cell),
    visits.length === 0 && isKnown && html("p", "No thread touched it."),
    listed(writersFirst.map(item), "step"),
  ];
}
