// Questions about a recorded launch: who touched what.

const CellFlag = { twice: 1, atomic: 2, notAllRead: 4, notAllWritten: 8 };

/** Calls visit(thread in its block, site, first element, last element, value) for each step of a block. */
function forEachStep(launch, block, visit) {
  forEachKeptStep(launch, block, visit);
  block.strays ??= unkeptStrays(launch, block);
  for (const { thread, site, element } of block.strays)
    visit(thread % product(launch.shape.block), site, element, element);
}

/** The accesses that findings tell of, where a block's own steps lack them. */
function unkeptStrays(launch, block) {
  const strays = new Set(faultsOf(launch).filter((fault) => fault.is_stray && blockOf(launch, fault.thread) === block));
  if (strays.size === 0) return strays;
  forEachKeptStep(launch, block, (thread, { line, array }, first) => {
    for (const fault of strays) {
      const isAlike = fault.site.line === line && fault.site.array === array && fault.element === first;
      if (isAlike && fault.thread === threadId(launch, block, thread)) strays.delete(fault);
    }
  });
  return strays;
}

const NUMBERS_IN_STEP = 4;

function forEachKeptStep(launch, block, visit) {
  block.warps.forEach((steps, warp) => {
    for (let step = 0; step < steps.length / NUMBERS_IN_STEP; ++step)
      forEachLane(launch, steps, step, (lane, ...access) => visit(warp * WARP_SIZE + lane, ...access));
  });
}

/** The same for one of a warp's steps, with lanes in place of threads. */
function forEachLane(launch, steps, step, visit) {
  const [number, pattern, lowest, values] = steps.slice(step * NUMBERS_IN_STEP, (step + 1) * NUMBERS_IN_STEP);
  const site = launch.sites[number];
  const more = site.array < 0 ? 0 : Math.ceil(site.size / launch.arrays[site.array].element_size) - 1;
  const valueAt = listOf(launch, values);
  let position = 0;
  launch.patterns[pattern].forEach((above, lane) => {
    if (above >= 0) visit(lane, site, lowest + above, lowest + above + more, valueAt?.(position++));
  });
}

const isOutside = (array, first, last = first) => first < 0 || last >= array.elements;
const threadId = (launch, block, thread) => block.index * product(launch.shape.block) + thread;
const blockOf = (launch, thread) =>
  launch.blocks.find(({ index }) => index === Math.floor(thread / product(launch.shape.block)));
const isWhole = (launch) =>
  launch.blocks.length === product(launch.shape.grid) && !launch.blocks.some((block) => block.cut_short);

function stepsOf(launch, block, wanted) {
  const steps = [];
  forEachStep(launch, block, (thread, site, first, last, value) => {
    if (thread === wanted) steps.push({ site, first, last, value });
  });
  return steps;
}

/** The accesses of some blocks to those elements of an array for which `holds` is true. */
function visitorsOf(launch, blocks, array, holds) {
  const visits = [];
  for (const block of blocks) {
    forEachStep(launch, block, (thread, site, first, last, value) => {
      if (launch.arrays[site.array] !== array) return;
      let element = first;
      while (element <= last && !holds(element)) ++element;
      if (element <= last) visits.push({ block, thread, site, first, last, value });
    });
  }
  return visits;
}

/** For each array that a block used: a Map from each element to what the block did with it. */
function footprintOf(launch, block) {
  const footprint = new Map();
  forEachStep(launch, block, (_thread, site, first, last) => {
    const array = launch.arrays[site.array];
    if (!array) return;
    if (!footprint.has(array)) footprint.set(array, new Map());
    const uses = footprint.get(array);
    for (let element = first; element <= last; ++element) {
      if (!uses.has(element)) uses.set(element, {});
      uses.get(element)[site.act === Act.read ? "read" : "written"] = true;
    }
  });
  return footprint;
}

/** What all blocks together did to the cell that holds an element. */
function summaryAt(array, element) {
  array.summary ??= array.cells.flatMap(([count, cell]) => Array(count).fill(cell));
  const length = array.row_length || array.elements;
  const row = Math.floor(element / length / array.cell_height);
  const column = Math.floor((element % length) / array.cell_width);
  const [readers, writers, flags] = array.summary[row * Math.ceil(length / array.cell_width) + column] ?? [];
  return { readers, writers, flags };
}

/** The test's verdict on an array. It is about final values, so only the last writer shows it. */
function judgementOf(launch, array) {
  const writes = (other) =>
    other.arrays.some(({ name, cells }) => name === array.name && cells.some(([, cell]) => cell[1]));
  if (accesses.launches.some((other) => other.number > launch.number && writes(other))) return undefined;
  return scene.judgements.find((judged) => judged.array === array.name && judged.size === array.elements);
}

/** A launch's errors, each with its finding, and the cause of the failure first. */
function faultsOf(launch) {
  launch.errors ??= launch.faults
    .map((fault) => ({ ...fault, finding: findingFor(fault.finding), culprits: new Map(fault.culprits) }))
    .filter(({ finding }) => finding?.severity === "error" || finding?.is_cause)
    .sort((a, b) => b.finding.is_cause - a.finding.is_cause);
  return launch.errors;
}

/** Those of them that one thread made. */
function faultsBy(launch, block, thread) {
  const [id, lane] = [threadId(launch, block, thread), thread % WARP_SIZE];
  return faultsOf(launch).filter((fault) => {
    // A race counts only the thread that came second, so the others would seem to be free of it.
    const race = launch.races.find(({ finding }) => finding === fault.finding.id);
    if (race) return race.racers.some((racer) => racer.thread === id);
    return fault.thread === id || hasLane(fault.culprits.get(id - lane) ?? 0, lane);
  });
}

/** The elements of an array that findings name. */
const namedElements = (launch, array, block) =>
  faultsOf(launch)
    .filter(({ site, thread }) => launch.arrays[site.array] === array && (!block || blockOf(launch, thread) === block))
    .map(({ element }) => element);

/** The block and thread that a newcomer should be shown first. */
function mostTelling(launch) {
  const size = product(launch.shape.block);
  const [fault] = faultsOf(launch);
  if (fault) return { block: blockOf(launch, fault.thread), thread: fault.thread % size };
  const wrong = launch.arrays.map((array) => judgementOf(launch, array)?.wrong[0]?.[0]);
  const [typicalBlock, typical] = [blockOf(launch, launch.typical_thread), launch.typical_thread % size];
  let best = { rank: -Infinity, block: launch.blocks[0], thread: typical };
  for (const block of launch.blocks) {
    forEachStep(launch, block, (thread, site, first, last) => {
      const array = launch.arrays[site.array];
      if (!array) return;
      const rank = isOutside(array, first, last)
        ? 5
        : site.act !== Act.read && first === wrong[site.array]
          ? 3
          : (block === typicalBlock ? 1 : 0) + (thread === typical ? 0.5 : 0);
      if (rank > best.rank) best = { rank, block, thread };
    });
  }
  return best;
}
