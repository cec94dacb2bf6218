// The blocks of a launch, and the threads of one of them. Each function gives its nodes, and an item for each cell.

function blockPicker(launch, handlers) {
  const { shape, blocks } = launch;
  const total = product(shape.grid);
  const inShape = blocks.length === total && shape.grid[1] > 1 && shape.grid[0] <= 8;
  const perRow = inShape ? shape.grid[0] : blocks.length;
  const items = blocks.map((block) => ({
    block,
    node: html("span.block", { role: "gridcell" }, placeIn(shape.grid, block.index)),
  }));
  const rows = range(Math.ceil(blocks.length / perRow)).map((row) => items.slice(row * perRow, (row + 1) * perRow));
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
  explorable(picker, rows, { ...handlers, name: (item) => handlers.blockName(item.block.index) });
  const nodes = [
    html("h3", counted(total, "block")),
    blocks.length < total &&
      html("p.faint", `These ${blocks.length} were kept step by step. The arrays show the work of all.`),
    picker,
  ];
  return { items, nodes };
}

function threadGrid(launch, block, width, handlers) {
  const { block: extent } = launch.shape;
  const states = range(product(extent)).map((thread) =>
    faultsBy(launch, block, thread).length > 0 ? "outside" : "untouched",
  );
  forEachStep(launch, block, (thread, site, first, last) => {
    const array = launch.arrays[site.array];
    if (array && states[thread] !== "outside") states[thread] = isOutside(array, first, last) ? "outside" : "busy";
  });
  const inShape = extent[1] > 1 && extent[0] <= WARP_SIZE;
  const perRow = inShape ? extent[0] : states.length <= 64 ? 16 : WARP_SIZE;
  const rowCount = Math.ceil(states.length / perRow);
  const size = Math.min(perRow <= 16 && rowCount <= 8 ? CELL.largest : 11, Math.floor(roomBeside(width, 3) / perRow));
  const isRoomy = size >= CELL.forNumber;
  const items = states.map((state, thread) => ({
    block,
    thread,
    node: cellNode([state], state === "outside" ? "!" : isRoomy && !inShape ? thread : ""),
  }));
  const labelOf = (row) =>
    !isRoomy && row % (inShape ? 4 : 2) !== 0 ? "" : inShape ? `y ${row % extent[1]}` : row * perRow;
  const tally = (state, sign, words) => {
    const count = states.filter((other) => other === state).length;
    return count > 0 && html("span", html(`i.${state}`, sign), `${count} ${words}`);
  };
  const nodes = [
    html("h3", `${counted(states.length, "thread")} of ${handlers.blockName(block.index)}`),
    cellGrid({
      label: "Threads",
      size,
      ...handlers,
      name: (item) => threadName(launch.shape, threadId(launch, block, item.thread)),
      columnLabels: inShape && range(perRow).map((x) => (isRoomy ? x : x === 0 ? "x\u00a00" : x % 8 === 0 ? x : "")),
      rows: range(rowCount).map((row) => ({
        label: labelOf(row),
        cells: items.slice(row * perRow, (row + 1) * perRow),
      })),
    }),
    html(
      "p.legend",
      tally("outside", "!", "went wrong"),
      tally("untouched", "", block.cut_short ? "have no step that was kept" : "touched no array"),
    ),
  ];
  return { items, nodes };
}
