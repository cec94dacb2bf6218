// The view of blocks and threads, and the elements that they read and wrote.

const MOST_ARROWS = 4;
const GAP_X = 425;

/** Arrows turn in the gap between threads and memory. Reads run a little above writes. */
function bowed(from, to) {
  const [thread, element] = from.x < to.x ? [from, to] : [to, from];
  const side = from === thread ? 1 : -1;
  const turn = (box, x) => [x, box.y + side * 16];
  const edge = (box, across) => [box.x + (across * box.width) / 2, box.y + (side * box.height) / 4];
  const gap = Math.min(GAP_X, element.x);
  const points = [edge(thread, 1), turn(thread, gap + 60), turn(element, gap - 30), edge(element, -1)];
  return side > 0 ? points : points.reverse();
}

class LaunchView {
  constructor(launch) {
    this.launch = launch;
    this.lit = [];
    this.handlers = {
      preview: (item) => this.show(item ? this.choiceOf(item) : this.pinned),
      pin: (item) => {
        this.pinned = this.choiceOf(item);
        this.show(this.pinned);
      },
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
    this.node = html(
      "div.launch",
      html("div", html("div.sticky", this.blockPicker(), threads, details)),
      html("div", html("h3", "Memory"), legend, wholes, own),
    );
    this.drawArrows = arrowLayer(this.node);
    this.wholes = [...launch.arrays.filter((array) => array.space !== "shared"), ...this.results()].map((array) =>
      this.wholePanel(array, array.row_length || judgementOf(launch, array)?.row_length),
    );
    refill(
      wholes,
      this.wholes.map((panel) => panel.node),
    );
    const { block, thread } = mostTelling(launch);
    this.pinned = { block, thread };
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

  blockPicker() {
    const { shape, blocks } = this.launch;
    const total = product(shape.grid);
    const inShape = blocks.length === total && shape.grid[1] > 1 && shape.grid[0] <= 8;
    const perRow = inShape ? shape.grid[0] : blocks.length;
    this.blockItems = blocks.map((block) => ({
      block,
      node: html("span.block", { role: "gridcell" }, placeIn(shape.grid, block.index)),
    }));
    const rows = range(Math.ceil(blocks.length / perRow)).map((row) =>
      this.blockItems.slice(row * perRow, (row + 1) * perRow),
    );
    const gapBefore = (item) =>
      item.block.index > 0 && !blocks.some(({ index }) => index === item.block.index - 1) && html("span.faint", "…");
    const picker = html(
      "div.blocks",
      { role: "grid", "aria-label": "Blocks" },
      rows.map((row) =>
        html(
          "div",
          { role: "row" },
          row.map((item) => [gapBefore(item), item.node]),
        ),
      ),
    );
    explorable(picker, rows, { ...this.handlers, name: (item) => this.handlers.blockName(item.block.index) });
    return [
      html("h3", counted(total, "block")),
      blocks.length < total &&
        html("p.faint", `These ${blocks.length} were kept step by step. The arrays show the work of all.`),
      picker,
    ];
  }

  wholePanel(array, rowLength) {
    const { cell_width: width, cell_height: height } = array;
    const isSingle = width * height === 1;
    const useOf = (element) => {
      if (array.space === "result") return { written: true };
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
    const frame = wholeFrame(array, isSingle ? (rowLength ?? 0) : array.row_length, array.strays);
    const caption = [
      counted(array.elements, "element"),
      frame.isTable && ` in rows of ${frame.length}`,
      { constant: ", constant memory", result: ", as the test found it at the end" }[array.space],
      !isSingle && `. Each square is ${frame.isTable ? `${width} × ${height}` : width} of them`,
    ];
    return new ArrayPanel({
      array,
      frame,
      strays: array.strays,
      useOf,
      caption,
      handlers: this.handlers,
      judgement: judgementOf(this.launch, array),
    });
  }

  /** A shared array, or a close-up of a large one: only what this block did. */
  ownPanel(array, uses) {
    const elements = [...uses.keys()];
    const strays = elements.filter((element) => isOutside(array, element));
    const isWholeArray = array.cell_width * array.cell_height === 1;
    const frame = isWholeArray ? wholeFrame(array, array.row_length, strays) : closeUpFrame(array, elements);
    const caption = isWholeArray
      ? [counted(array.elements, "element"), frame.isTable && ` in rows of ${frame.length}`]
      : `${frame.isCut ? "the first of " : ""}the elements that it used`;
    return new ArrayPanel({
      array,
      frame,
      strays,
      caption,
      handlers: this.handlers,
      useOf: (element) => uses.get(element) ?? {},
    });
  }

  threadGrid(block) {
    const { block: extent } = this.launch.shape;
    const states = Array(product(extent)).fill("untouched");
    forEachStep(this.launch, block, (thread, site, first, last) => {
      const array = this.launch.arrays[site.array];
      if (array && states[thread] !== "outside") states[thread] = isOutside(array, first, last) ? "outside" : "busy";
    });
    const inShape = extent[1] > 1 && extent[0] <= WARP_SIZE;
    const perRow = inShape ? extent[0] : states.length <= 64 ? 16 : WARP_SIZE;
    const rowCount = Math.ceil(states.length / perRow);
    const size = perRow <= 16 && rowCount <= 8 ? 22 : 11;
    this.threadItems = states.map((state, thread) => ({
      block,
      thread,
      node: cellNode([state], state === "outside" ? "!" : size > 20 && !inShape ? thread : ""),
    }));
    const labelOf = (row) => (!inShape ? row * perRow : size > 20 || row % 4 === 0 ? `y ${row % extent[1]}` : "");
    const idle = states.filter((state) => state === "untouched").length;
    return [
      html("h3", `${counted(states.length, "thread")} of ${this.handlers.blockName(block.index)}`),
      cellGrid({
        label: "Threads",
        size,
        ...this.handlers,
        name: (item) => threadName(this.launch.shape, threadId(this.launch, block, item.thread)),
        columnLabels:
          inShape && range(perRow).map((x) => (size > 20 ? x : x === 0 ? "x\u00a00" : x % 8 === 0 ? x : "")),
        rows: range(rowCount).map((row) => ({
          label: labelOf(row),
          cells: this.threadItems.slice(row * perRow, (row + 1) * perRow),
        })),
      }),
      idle > 0 && html("p.legend", html("span", html("i.untouched"), `${idle} touched no array`)),
    ];
  }

  enterBlock(block) {
    this.block = block;
    this.footprint = footprintOf(this.launch, block);
    for (const item of this.blockItems) item.node.setAttribute("aria-selected", item.block === block);
    refill(this.parts.threads, this.threadGrid(block));
    for (const panel of this.wholes) {
      panel.outlineElements(this.launch.blocks.length > 1 ? (this.footprint.get(panel.array)?.keys() ?? []) : []);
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
    this.panels = [...shared, ...closeUps, ...this.wholes];
    refill(
      this.parts.legend,
      legendOf(new Set(this.panels.flatMap((panel) => [...panel.marks]))),
      this.launch.blocks.length > 1 && html("span", html("i.outlined"), "the chosen block's share"),
      this.wholes.some(({ marks }) => marks.has("odd")) && html("span", html("i.shades"), "paler: other blocks"),
      html("span", html("i.dashes"), "read"),
      html("span", html("i.stroke"), "write"),
    );
  }

  /** Pointing at an element of a whole array also turns to a block that used it. */
  choiceOf(item) {
    if (!item.panel) return item;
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

  show({ block, thread, cell, visits }) {
    if (block !== this.block) this.enterBlock(block);
    // A block's own panels are made afresh each time that it is entered.
    if (cell && !this.panels.includes(cell.panel)) {
      cell = this.panels.find(({ array }) => array === cell.panel.array).cells.get(cell.key);
    }
    const links = [];
    if (cell) {
      for (const visit of visits.filter((visit) => visit.block === block)) links.push({ ...visit, cell });
      refill(this.parts.details, elementDetails(this.launch, cell, visits));
    } else if (thread !== undefined) {
      const steps = stepsOf(this.launch, block, thread);
      for (const { site, first, last } of steps) {
        const panel = this.panels.find(({ array }) => array === this.launch.arrays[site.array]);
        for (const element of range(last - first + 1, first))
          links.push({ thread, site, cell: panel?.cellAt(element) });
      }
      refill(this.parts.details, threadDetails(this.launch, block, thread, steps));
    } else {
      refill(this.parts.details, blockDetails(this.launch, block, this.footprint));
    }
    this.light(
      links.filter((link) => link.cell),
      cell ?? this.threadItems[thread],
    );
  }

  light(links, chosen) {
    for (const node of this.lit) node.classList.remove("lit");
    this.lit = [chosen, ...links.flatMap(({ thread, cell }) => [this.threadItems[thread], cell])]
      .filter(Boolean)
      .map((item) => item.node);
    for (const node of this.lit) node.classList.add("lit");

    // Many arrows would hide the picture, so each array gets a few, and the rest are only lit.
    const bundles = new Map();
    for (const { thread, site, cell } of links) {
      const reads = site.act === Act.read;
      const name = `${cell.panel.array.name} ${reads}`;
      const [from, to] = reads ? [cell, this.threadItems[thread]] : [this.threadItems[thread], cell];
      if (!bundles.has(name)) bundles.set(name, new Map());
      bundles
        .get(name)
        .set(`${thread} ${cell.key}`, { from: from.node, to: to.node, kind: reads ? "reads" : "writes", route: bowed });
    }
    const few = (arrows) => (arrows.length <= MOST_ARROWS ? arrows : [arrows[0], arrows.at(-1)]);
    this.drawArrows([...bundles.values()].flatMap((bundle) => few([...bundle.values()])));
  }
}

function threadsView() {
  const launches = (accesses?.launches ?? []).filter((launch) => launch.blocks.length > 0);
  if (launches.length === 0) return null;
  const stage = html("div");
  const [buttons, press] = chooser(
    "Launches",
    launches.map((launch) => [
      launch.has_findings && html("b.bad", "! "),
      accesses.launch_count > 1 && `${launch.number}. `,
      html("code", launch.kernel.slice(0, 60) + launch.shape.text),
    ]),
    (at) => {
      const shown = new LaunchView(launches[at]);
      refill(stage, shown.node);
      shown.show(shown.pinned);
    },
  );
  const faulty = launches.findIndex((launch) => launch.has_findings);
  const wrong = launches.findLastIndex((launch) =>
    launch.arrays.some((array) => judgementOf(launch, array)?.wrong.length),
  );
  const node = view(
    "threads",
    "Threads and elements",
    "Each square is one thread on the left, and one element on the right. Point at a block, thread or element to see " +
      "what it did; click to keep it. With the keyboard, use Tab and the arrow keys.",
    buttons,
    launches.length < accesses.launch_count &&
      html("p.faint", `${launches.length} of the ${accesses.launch_count} launches were kept.`),
    stage,
  );
  press(Math.max(0, faulty >= 0 ? faulty : wrong));
  return node;
}
