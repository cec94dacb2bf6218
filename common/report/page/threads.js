// The view of blocks and threads, and the elements that they read and wrote.

const MOST_ARROWS = 4;
const SPACE_WORDS = {
  constant: ", constant memory",
  local: ", local memory. Each thread has a copy of its own",
  result: ", as the test found it at the end",
};

/**
 * The route of arrows between threads and elements. Where the two are side by side, an arrow stays
 * level until `edge`, so that it keeps clear of the details. Reads run a little above writes.
 */
function routeBetween(thread, element, isRead, edge) {
  const side = isRead ? -1 : 1;
  let points;
  if (element.x > edge) {
    const [start, end] = [thread.y + (side * thread.height) / 2, element.y + (side * element.height) / 4];
    const level = straight([
      [thread.x + thread.width / 2, start],
      [edge, start],
    ]);
    const tip = element.x - element.width / 2;
    points = [
      ...level,
      [edge + 30, start],
      [Math.max(edge, Math.min(edge + 60, tip - 30)), end + side * 12],
      [tip, end],
    ];
  } else {
    const [start, end] = [thread, element].map((box) => box.x + (side * box.width) / 4);
    const [top, bottom] = [thread.y + thread.height / 2, element.y - element.height / 2];
    points = [
      [start, top],
      [start + side * 10, top + 50],
      [end + side * 10, bottom - 50],
      [end, bottom],
    ];
  }
  return isRead ? points.reverse() : points;
}

class LaunchView {
  /**
   * It fills `stage`, which must be in the page, since its cells are sized to fit. With a `moment`,
   * which is "before" or "after", the cells show what they held then.
   */
  constructor(launch, stage, moment) {
    this.launch = launch;
    this.moment = moment;
    this.lit = [];
    this.handlers = {
      preview: (item) => this.show(item ? this.choiceOf(item) : this.pinned),
      pin: (item) => this.pin(this.choiceOf(item)),
      blockName: (index) => `block ${placeIn(launch.shape.grid, index)}`,
    };
    this.parts = {
      threads: html("div"),
      wholes: html("div.panels"),
      own: html("div"),
      legend: html("p.legend"),
      details: detailsBox(),
    };
    const { threads, wholes, own, legend, details } = this.parts;
    const picker = blockPicker(launch, this.handlers);
    this.blockItems = picker.items;
    const faulty = launch.arrays[faultsOf(launch)[0]?.site.array];
    const memory = html(
      "div.memory",
      html("h3", "Memory"),
      legend,
      faulty?.space === "shared"
        ? [own, launch.arrays.some(({ space }) => space !== "shared") && html("h3", "Other memory"), wholes]
        : [wholes, own],
    );
    this.node = html(
      "div.launch",
      html("div.doers", html("div.sticky", html("div", picker.nodes, threads), details)),
      memory,
    );
    refill(stage, this.node);
    this.widths = { threads: threads.clientWidth, memory: memory.clientWidth };
    this.drawArrows = arrowLayer(this.node);
    this.wholes = [...launch.arrays.filter((array) => array.space !== "shared"), ...this.results()]
      .sort((a, b) => (b === faulty) - (a === faulty))
      .map((array) => this.wholePanel(array, array.row_length || judgementOf(launch, array)?.row_length));
    refill(
      wholes,
      this.wholes.map((panel) => panel.node),
    );
    for (const panel of this.wholes) panel.revealMarks();
  }

  /** Arrays that the test found wrong, and that this launch did not touch itself. */
  results() {
    const isMissing = ({ array, wrong }) => wrong.length > 0 && this.launch.arrays.every(({ name }) => name !== array);
    return scene.judgements.filter(isMissing).map(({ array, size }) => ({
      name: array,
      space: "result",
      elements: size,
      cells: [],
      strays: [],
      row_length: 0,
      cell_height: 1,
      cell_width: size <= 4096 ? 1 : 2 ** Math.ceil(Math.log2(size / 1024)),
    }));
  }

  wholePanel(array, rowLength) {
    const { cell_width: width, cell_height: height } = array;
    const isSingle = width * height === 1;
    const useOf = (element) => {
      if (array.space === "result") return { written: true };
      if (array.space === "local") return { own: true };
      const { readers, writers, flags } = summaryAt(array, element);
      const [low, high] = writers || readers || [];
      const owner = low === high ? low : undefined;
      const [across] = this.launch.shape.grid;
      return {
        read: readers,
        written: writers,
        twice: flags & CellFlag.twice,
        owner,
        odd: ((owner % across) + Math.floor(owner / across)) % 2 === 1,
        partly: flags & (writers ? CellFlag.notAllWritten : CellFlag.notAllRead),
      };
    };
    const namesOwners = this.widths.memory > 600 && this.launch.blocks.length > 1 && !rowLength;
    const ownerLetters = namesOwners ? this.handlers.blockName(product(this.launch.shape.grid) - 1).length : 0;
    const named = namedElements(this.launch, array);
    const strays = [...array.strays, ...named.filter((element) => isOutside(array, element))];
    const extent = { strays, named, room: this.roomFor(array, strays, ownerLetters), values: this.valuesOf(array) };
    const frame = wholeFrame(array, isSingle ? (rowLength ?? 0) : array.row_length, extent);
    const caption = OUTSIDE_WORDS[array.space] ?? [
      elementCount(array),
      frame.isTable && ` in rows of ${frame.length}`,
      SPACE_WORDS[array.space],
      !isSingle && `. Each square is ${frame.isTable ? `${width} × ${height}` : width} of them`,
      this.moment && !extent.values && ". Its values were not kept",
    ];
    return new ArrayPanel({
      array,
      frame,
      ...extent,
      namesOwners,
      useOf,
      caption,
      handlers: this.handlers,
      judgement: judgementOf(this.launch, array),
    });
  }

  valuesOf(array) {
    return this.moment && valueCells(contentsOf(this.launch, array, this.block, this.moment), array.elements);
  }

  /** The width for an array's cells, beside its labels and so many more letters. */
  roomFor(array, strays, letters = 0) {
    const labels = [array.elements, ...strays].map((index) => `${index}`.length);
    return roomBeside(this.widths.memory, labels.reduce((a, b) => Math.max(a, b)) + letters);
  }

  /** A shared array, or a close-up of a large one: only what this block did. */
  ownPanel(array, uses) {
    const elements = [...uses.keys()];
    const strays = elements.filter((element) => isOutside(array, element));
    const isWholeArray = array.cell_width * array.cell_height === 1;
    const extent = {
      strays,
      named: namedElements(this.launch, array, this.block),
      room: this.roomFor(array, strays),
      values: this.valuesOf(array),
    };
    const frame = isWholeArray
      ? wholeFrame(array, array.row_length, extent)
      : closeUpFrame(array, elements, extent.room);
    const caption = isWholeArray
      ? [
          elementCount(array),
          frame.isTable && ` in rows of ${frame.length}`,
          this.moment && !extent.values && ". Its values were not kept",
        ]
      : `${frame.isCut ? "the first of " : ""}the elements that it used`;
    return new ArrayPanel({
      array,
      frame,
      ...extent,
      caption,
      handlers: this.handlers,
      useOf: (element) => uses.get(element) ?? {},
    });
  }

  enterBlock(block) {
    this.block = block;
    this.footprint = footprintOf(this.launch, block);
    for (const item of this.blockItems) item.node.setAttribute("aria-selected", item.block === block);
    const grid = threadGrid(this.launch, block, this.widths.threads, this.handlers);
    this.threadItems = grid.items;
    refill(this.parts.threads, grid.nodes);
    for (const panel of this.wholes) {
      const isSharedOut = this.launch.blocks.length > 1 && panel.array.cells.length > 0;
      panel.outlineElements(isSharedOut ? (this.footprint.get(panel.array)?.keys() ?? []) : []);
    }
    const panelsOf = (isWanted) =>
      [...this.footprint].filter(([array]) => isWanted(array)).map(([array, uses]) => this.ownPanel(array, uses));
    const shared = panelsOf((array) => array.space === "shared");
    const closeUps = panelsOf((array) => array.space !== "shared" && array.cell_width * array.cell_height > 1);
    const group = (title, panels) =>
      panels.length > 0 && [
        html("h3", `${title} ${this.handlers.blockName(block.index)}`),
        html(
          "div.panels",
          panels.map(({ node }) => node),
        ),
      ];
    refill(this.parts.own, group("Shared memory of", shared), group("Close-up of", closeUps));
    for (const panel of [...shared, ...closeUps]) panel.revealMarks();
    this.panels = [...shared, ...closeUps, ...this.wholes];
    const strayedTo = this.panels.filter(({ marks }) => marks.has("outside")).map(({ array }) => outsideWords(array));
    refill(
      this.parts.legend,
      legendOf(new Set(this.panels.flatMap((panel) => [...panel.marks])), [...new Set(strayedTo)].join(", or ")),
      this.launch.blocks.length > 1 && html("span", html("i.outlined"), "the chosen block's share"),
      this.wholes.some(({ marks }) => marks.has("odd")) && html("span", html("i.shades"), "paler: other blocks"),
      !this.moment && [html("span", html("i.dashes"), "read"), html("span", html("i.stroke"), "write")],
    );
  }

  /** Pointing at an element of a whole array also turns to a block that used it. */
  choiceOf(item) {
    if (!item.panel) return { block: item.block, thread: item.thread };
    const isOwn = !this.wholes.includes(item.panel);
    const visits = visitorsOf(
      this.launch,
      isOwn ? [this.block] : this.launch.blocks,
      item.panel.array,
      (element) => item.panel.keyOf(element) === item.key,
    );
    const stays = visits.length === 0 || visits.some(({ block }) => block === this.block);
    return { cell: item, visits, block: stays ? this.block : visits[0].block };
  }

  /** Keeps a choice, brings its elements into sight, and turns the view of lines to its warp. */
  pin(choice) {
    this.pinned = choice;
    this.show(choice);
    // Of many lit cells in a panel, a marked one matters most.
    const cells = this.lit.filter((item) => item.panel && item.panel !== choice.cell?.panel);
    for (const ofPanel of groupedBy(cells, ({ panel }) => panel).values())
      reveal((ofPanel.find(({ mark }) => MARKS[mark][0]) ?? ofPanel[0]).node);
    this.drawArrows(this.arrows);
    const visits = (choice.visits ?? []).filter(({ block }) => block === choice.block);
    const visit = visits.findLast(({ site }) => site.act !== Act.read) ?? visits[0];
    showWarp(this.launch, choice.block, choice.thread ?? visit?.thread ?? 0, visit?.site.line);
  }

  show(choice) {
    let { block, thread, cell, visits } = choice;
    // What the reader has opened in the details stays open while they point at other things.
    const describe = (make) => {
      choice.details ??= html("div", make());
      if (this.parts.details.firstChild !== choice.details) refill(this.parts.details, choice.details);
    };
    if (block !== this.block) this.enterBlock(block);
    // A block's own panels are made afresh each time that it is entered.
    if (cell && !this.panels.includes(cell.panel)) {
      cell = this.panels.find(({ array }) => array === cell.panel.array).cells.get(cell.key);
    }
    const links = [];
    if (cell) {
      for (const visit of visits.filter((visit) => visit.block === block)) links.push({ ...visit, cell });
      describe(() => elementDetails(this.launch, block, cell, visits));
    } else if (thread !== undefined) {
      const steps = stepsOf(this.launch, block, thread);
      for (const { site, first, last } of steps) {
        const panel = this.panels.find(({ array }) => array === this.launch.arrays[site.array]);
        for (const element of range(last - first + 1, first))
          links.push({ thread, site, cell: panel?.cellAt(element) });
      }
      describe(() => threadDetails(this.launch, block, thread, steps));
    } else {
      describe(() => blockDetails(this.launch, block, this.footprint));
    }
    this.light(
      links.filter((link) => link.cell),
      cell ?? this.threadItems[thread],
    );
    if (choice !== this.pinned) return;
    this.blockItems.find(({ block }) => block === choice.block).becomeStop();
    for (const item of this.lit.toReversed()) item.becomeStop();
  }

  light(links, chosen) {
    for (const { node } of this.lit) node.classList.remove("lit");
    this.lit = [chosen, ...links.flatMap(({ thread, cell }) => [this.threadItems[thread], cell])].filter(Boolean);
    for (const { node } of this.lit) node.classList.add("lit");

    // Many arrows would hide the picture, so each array gets a few, and the rest are only lit.
    const bundles = new Map();
    for (const { thread, site, cell } of links) {
      const reads = site.act === Act.read;
      const name = `${cell.panel.array.name} ${reads}`;
      const [from, to] = reads ? [cell, this.threadItems[thread]] : [this.threadItems[thread], cell];
      const edge = this.widths.threads;
      const route = (a, b) => (reads ? routeBetween(b, a, true, edge) : routeBetween(a, b, false, edge));
      if (!bundles.has(name)) bundles.set(name, new Map());
      bundles
        .get(name)
        .set(`${thread} ${cell.key}`, { from: from.node, to: to.node, kind: reads ? "reads" : "writes", route });
    }
    const few = (arrows) => (arrows.length <= MOST_ARROWS ? arrows : [arrows[0], arrows.at(-1)]);
    // Where there are values to read, even a few would be in the way.
    if (this.moment) bundles.clear();
    this.arrows = [...bundles.values()].flatMap((bundle) => few([...bundle.values()]));
    this.drawArrows(this.arrows);
  }
}

function threadsView() {
  const launches = (accesses?.launches ?? []).filter((launch) => launch.blocks.length > 0);
  if (launches.length === 0) return null;
  const stage = html("div");
  let shown = null;
  let moment;
  const redraw = () => {
    const { launch, pinned } = shown;
    shown = new LaunchView(launch, stage, moment);
    shown.pin({ block: pinned.block, thread: pinned.thread });
  };
  const [moments, pressMoment] = chooser(
    "What the elements show",
    ["Places", "Values before", "Values after"],
    (at) => {
      moment = [undefined, "before", "after"][at];
      if (shown) redraw();
    },
  );
  pressMoment(0);
  moments.prepend(html("span.faint", "Show"));
  const [buttons, press] = chooser(
    "Launches",
    launches.map((launch) => [
      launch.has_findings && html("b.bad", "! "),
      accesses.launch_count > 1 && `${launch.number}. `,
      html("code", launch.kernel.slice(0, 60) + launch.shape.text),
    ]),
    (at) => {
      shown = new LaunchView(launches[at], stage, moment);
      shown.pin(mostTelling(launches[at]));
    },
  );
  const faulty = [(launch) => faultsOf(launch)[0]?.finding.is_cause, (launch) => faultsOf(launch).length > 0].map(
    (isFaulty) => launches.findIndex(isFaulty),
  );
  const warned = launches.findIndex((launch) => launch.has_findings);
  const wrong = launches.findLastIndex((launch) =>
    launch.arrays.some((array) => judgementOf(launch, array)?.wrong.length),
  );
  const node = view(
    "threads",
    "Threads and elements",
    "Each square is one thread, or one element in memory. Point at a block, thread or element to see what it did, and " +
      "click to keep it. With the keyboard, Tab moves between grids, and Enter or an arrow key chooses.",
    buttons,
    launches.length < accesses.launch_count &&
      html("p.faint", `${launches.length} of the ${accesses.launch_count} launches were kept.`),
    launches.some(hasContents) && moments,
    stage,
  );
  fitted(stage, () => (shown ? redraw() : press([...faulty, wrong, warned, 0].find((at) => at >= 0))));
  return node;
}
