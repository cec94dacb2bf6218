// What is said about the block, thread or element that is being pointed at.

const MOST_LISTED = 6;
const MOST_ADDED = 200;

/** A list of which only the start is made, with a button for the rest. Each item is a function. */
function listed(items, noun, shown = MOST_LISTED) {
  const list = html("ol");
  const fill = (count) => {
    const added = items.slice(list.children.length, count).map((item) => html("li", { tabindex: -1 }, item()));
    list.append(...added);
    const rest = items.length - count;
    if (rest <= 0) return added;
    const button = html(
      "button",
      { type: "button" },
      `Show ${rest > MOST_ADDED ? `${MOST_ADDED} of ` : ""}${counted(rest, `more ${noun}`)}`,
    );
    button.addEventListener("click", () => {
      button.parentNode.remove();
      fill(count + MOST_ADDED)[0].focus();
    });
    list.append(html("li", button));
    return added;
  };
  fill(shown);
  return list;
}

const OUTSIDE_WORDS = { freed: "already freed", invalid: "out of a kernel's reach" };
const outsideWords = (array) => OUTSIDE_WORDS[array.space] ?? "out of bounds";

/** "read data[5] = 7", or what a barrier does. */
function stepText(launch, { site, first, last = first, value }) {
  if (site.act === Act.barrier) return "waited for its block";
  if (site.act === Act.warpBarrier) return "waited for its warp";
  const array = launch.arrays[site.array];
  const name = elementName(array, first) + (last > first ? ` to ${elementName(array, last)}` : "");
  return [
    `${VERBS[site.act]} `,
    html("b", name),
    value !== undefined && [site.act === Act.atomic ? ", which held " : " = ", valueNode(value)],
    isOutside(array, first, last) && html("b.bad", ` ! ${outsideWords(array)}`),
  ];
}

const valueNode = (value) => html(value === UNSET ? "i.warn" : "code", value);

const cutShortNote = (block) =>
  block.cut_short && html("p.faint", "This launch is long, so not all of this block's steps were kept.");

function faultNotes(launch, block, thread) {
  return faultsBy(launch, block, thread).map(({ finding, thread: named, site }) =>
    html(
      "p.bad",
      named === threadId(launch, block, thread)
        ? `✗ ${finding.summary}`
        : [`✗ ${finding.kind}, `, lineLink(accesses.lines[site.line])],
    ),
  );
}

function threadDetails(launch, block, thread, steps) {
  // A loop visits the same few lines again and again, so steps are grouped by line.
  const lines = groupedBy(steps, ({ site }) => site.line);
  const isStray = ({ site, first, last }) => site.array >= 0 && isOutside(launch.arrays[site.array], first, last);
  const lineItem =
    ([line, ofLine]) =>
    () => [
      quotedLine(accesses.lines[line]),
      [...groupedBy(ofLine, (step) => `${launch.sites.indexOf(step.site)} ${isStray(step)}`).values()].map((group) =>
        html(
          "div",
          listed(
            group.map((step) => () => stepText(launch, step)),
            "time",
            group.length <= 3 ? 3 : 1,
          ),
        ),
      ),
    ];
  const lastStray = [...lines.values()].findLastIndex((ofLine) => ofLine.some(isStray));
  return [
    html("h3", capitalised(threadName(launch.shape, threadId(launch, block, thread)))),
    faultNotes(launch, block, thread),
    steps.length === 0 && !block.cut_short && html("p", "It touched no array."),
    listed([...lines].map(lineItem), "line", Math.max(MOST_LISTED, lastStray + 1)),
    cutShortNote(block),
    hasLines(block, thread) && html("p", linkToLines(launch, block, thread)),
  ];
}

function linkToLines(launch, block, thread) {
  const link = html("a", { href: "#lines" }, "Step through its warp's lines");
  link.addEventListener("click", () => showWarp(launch, block, thread));
  return link;
}

function blockDetails(launch, block, footprint) {
  const sentence = (array, uses, how) => {
    const elements = sortedSet([...uses].filter(([, use]) => use[how]).map(([element]) => element));
    if (array.space === "invalid")
      return (
        elements.length > 0 &&
        html(
          "li",
          stepText(launch, {
            site: { act: how === "read" ? Act.read : Act.write, array: launch.arrays.indexOf(array) },
            first: 0,
          }),
        )
      );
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
        outside > 0 && html("b.bad", ` ! ${outside} ${outsideWords(array)}`),
      )
    );
  };
  return [
    html("h3", `Block ${placeIn(launch.shape.grid, block.index)}`),
    footprint.size === 0 && !block.cut_short && html("p", "It touched no array."),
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
    const extent = array.space in OUTSIDE_WORDS ? "" : `: ${array.name} has ${elementCount(array)}`;
    return html("p.bad", `! ${capitalised(outsideWords(array))}${extent}.`);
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

function contentsNote(launch, block, { panel, first, mark }) {
  if (mark === "outside") return false;
  const [before, after] = ["before", "after"].map((moment) => contentsOf(launch, panel.array, block, moment)?.(first));
  if (after === undefined) return false;
  if (panel.array.space === "shared") return html("p", "When the block ended: ", valueNode(after));
  if (before === after) return html("p", "Before and after the launch: ", valueNode(after));
  return before === undefined
    ? html("p", "After the launch: ", valueNode(after))
    : html("p", "Before the launch: ", valueNode(before), ". After it: ", valueNode(after));
}

function elementDetails(launch, block, cell, visits) {
  const distinct = new Map(
    visits.map((visit) => [
      `${threadId(launch, visit.block, visit.thread)} ${visit.site.line} ${visit.site.act} ${visit.value}`,
      visit,
    ]),
  );
  const writersFirst = [...distinct.values()].sort((a, b) => Math.sign(b.site.act) - Math.sign(a.site.act));
  const item = (visit) => () => [
    capitalised(threadName(launch.shape, threadId(launch, visit.block, visit.thread))),
    " ",
    stepText(launch, visit),
    ", ",
    lineLink(accesses.lines[visit.site.line]),
  ];
  const { space } = cell.panel.array;
  const isKnown = space === "shared" ? !block.cut_short : isWhole(launch) && space !== "result" && space !== "local";
  return [
    html("h3", cell.panel.nameOf(cell)),
    verdictOn(cell),
    contentsNote(launch, block, cell),
    summaryNote(launch, cell),
    visits.length === 0 && isKnown && html("p", "No thread touched it."),
    listed(writersFirst.map(item), "step"),
  ];
}
