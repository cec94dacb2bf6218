// Questions about a warp's recorded lines: what its lanes hold at each, and what each line does.

const MOST_ACCESS_COLUMNS = 12;

const hasLines = (block, thread) => block.lines[Math.floor(thread / WARP_SIZE)]?.steps.length > 0;

/** The steps of a warp. Each has `held`, a Map from a variable to a Map from each lane to its value. */
function lineStepsOf(launch, block, warp) {
  let held = new Map();
  return (block.lines[warp]?.steps ?? []).map((packed) => {
    const [line, lanes, scope, followsGap, turns, changes, accesses, shuffles, faults] = packed;
    held = new Map(held);
    for (const [variable, values] of changes)
      held.set(variable, new Map([...(held.get(variable) ?? []), ...byLane(launch, values, lanes)]));
    return { line, lanes, scope: launch.scopes[scope], followsGap, turns, accesses, shuffles, faults, held };
  });
}

/** The next step that a lane takes. It is null if it takes none, and undefined if that was not kept. */
function nextStepOf({ steps, isCutShort }, at, lane) {
  for (const step of steps.slice(at + 1)) {
    if (step.followsGap) return undefined;
    if (hasLane(step.lanes, lane)) return step;
  }
  return isCutShort ? undefined : null;
}

/** The findings that name a lane of a warp, each with that lane and the place of its step. */
function faultsIn({ launch, block, warp, steps }) {
  return faultsOf(launch).flatMap(({ finding, site, thread }) => {
    const lane = thread - threadId(launch, block, warp * WARP_SIZE);
    if (lane < 0 || lane >= WARP_SIZE || blockOf(launch, thread) !== block) return [];
    const marked = steps.findIndex(({ faults }) => faults.some(([id, named]) => id === finding.id && named === lane));
    // Some mistakes show only later, so that just their line is known.
    const at = marked >= 0 ? marked : steps.findIndex((step) => step.line === site.line && hasLane(step.lanes, lane));
    return at < 0 ? [] : [{ finding, lane, at }];
  });
}

// A column of the table of lanes has a `title`, and `cells`: a Map from a lane to {text, isBad}.

const valueColumn = (title, values, lanes) => ({
  title,
  cells: new Map(
    lanes.filter((lane) => values.get(lane) !== undefined).map((lane) => [lane, { text: values.get(lane) }]),
  ),
});

/** Splits the columns of variables into texts for those that are `common` to all lanes, and the `varying` rest. */
function sortedByLikeness(columns) {
  const commonValue = ({ cells }) => {
    const texts = new Set([...cells.values()].map(({ text }) => text));
    return texts.size === 1 ? [...texts][0] : undefined;
  };
  const arrayOf = ({ title }) => title.match(/^([\w.]+)\[/)?.[1];
  const groups = groupedBy(columns.filter(commonValue), (column) =>
    arrayOf(column) ? `${arrayOf(column)} ${commonValue(column)}` : column,
  );
  // A run of equal elements, as in an array that has just been declared, is said once.
  const common = [...groups.values()].flatMap((group) => {
    const isRun = group.length > 2 && columns.indexOf(group.at(-1)) - columns.indexOf(group[0]) === group.length - 1;
    return isRun
      ? `${group[0].title} … ${group.at(-1).title} = ${commonValue(group[0])}`
      : group.map((column) => `${column.title} = ${commonValue(column)}`);
  });
  // Arrays go last, where their many columns hide nothing else.
  const varying = columns.filter((column) => !commonValue(column)).sort((a, b) => !arrayOf(b) - !arrayOf(a));
  return { common, varying };
}

const isKept = ({ block, warp }, access) => access * NUMBERS_IN_STEP < block.warps[warp]?.length;

/** A column for each load, store or atomic. Stray lanes were recorded apart, and join the others here. */
function accessColumns(walk, step) {
  const { launch, block, warp } = walk;
  const columns = new Map();
  for (const number of step.accesses.filter((number) => isKept(walk, number))) {
    forEachLane(launch, block.warps[warp], number, (lane, site, first, last, value) => {
      if (!hasLane(step.lanes, lane)) return;
      const array = launch.arrays[site.array];
      const keyOf = (time) => `${launch.sites.indexOf(site)} ${time}`;
      let time = 0;
      while (columns.get(keyOf(time))?.cells.has(lane)) ++time;
      const title = `${["reads", "writes", "updates"][site.act]} ${array.name}`;
      if (!columns.has(keyOf(time))) columns.set(keyOf(time), { title, act: site.act, cells: new Map() });
      const place = elementName({ ...array, name: "" }, first);
      const isBad = isOutside(array, first, last);
      const outcome = isBad
        ? `! ${outsideWords(array)}`
        : value && `${site.act === Act.atomic ? "held" : "="} ${value}`;
      columns.get(keyOf(time)).cells.set(lane, { text: `${place} ${outcome ?? ""}`.trim(), isBad });
    });
  }
  return [...columns.values()];
}

/**
 * Each shuffle of a step, as a Map from a lane to its {source, given, got}. Groups of lanes that
 * shuffle apart from each other, as tiles do, count as one.
 */
function shufflesOf(launch, step) {
  const shuffles = [];
  for (const [mask, present, sourceList, givenList] of step.shuffles) {
    const [sources, given] = [sourceList, givenList].map((list) => byLane(launch, list, mask));
    const lanes = lanesIn(mask & step.lanes);
    let shuffle = shuffles.find((earlier) => lanes.every((lane) => !earlier.has(lane)));
    if (!shuffle) {
      shuffle = new Map();
      shuffles.push(shuffle);
    }
    for (const lane of lanes) {
      const source = Number(sources.get(lane));
      const isAbsent = source >= 0 && !hasLane(present, source);
      shuffle.set(lane, { source, isAbsent, given: given.get(lane), got: given.get(source < 0 ? lane : source) });
    }
  }
  return shuffles;
}

/** What each lane gives, the wires between them, and what each gets. */
function shuffleColumns(shuffle) {
  const gets = ({ source, isAbsent, got }) => {
    if (isAbsent) return { text: `! nothing from lane ${source}, which takes no part`, isBad: true };
    if (source < 0) return { text: got ? `${got}, its own` : "its own value" };
    return { text: `${got ?? "the value"} from lane ${source}` };
  };
  const lanes = [...shuffle];
  const gives = valueColumn("gives", new Map(lanes.map(([lane, { given }]) => [lane, given])), [...shuffle.keys()]);
  const wires = lanes.map(([lane, { source }]) => [source, lane]).filter(([source]) => source >= 0);
  return [
    ...(gives.cells.size > 0 ? [gives] : []),
    { title: "shuffle", cells: new Map(), wires },
    { title: "gets", cells: new Map(lanes.map(([lane, part]) => [lane, gets(part)])) },
  ];
}

/** A column for each variable that has another value when a lane reaches its next line in the same call. */
function changeColumns(walk, at) {
  const step = walk.steps[at];
  const columns = new Map();
  for (const lane of lanesIn(step.lanes)) {
    const next = nextStepOf(walk, at, lane);
    if (next?.scope.depth !== step.scope.depth || next.scope.function !== step.scope.function) continue;
    for (const variable of next.scope.variables) {
      const text = next.held.get(variable).get(lane);
      const before = step.scope.variables.includes(variable) ? step.held.get(variable).get(lane) : UNSET;
      if (text === before || text === UNSET) continue;
      if (!columns.has(variable))
        columns.set(variable, { title: `${walk.launch.variables[variable]} becomes`, cells: new Map() });
      columns.get(variable).cells.set(lane, { text });
    }
  }
  return [...columns.values()];
}

/** All that a step does, and how many of its accesses are left out. */
function effectsOf(walk, at) {
  const step = walk.steps[at];
  const all = accessColumns(walk, step);
  const columns = all.filter(
    (column, at) => at < MOST_ACCESS_COLUMNS || [...column.cells.values()].some(({ isBad }) => isBad),
  );
  const leftOut = all.length - columns.length;
  const firstStore = columns.findIndex(({ act }) => act !== Act.read);
  const shuffles = shufflesOf(walk.launch, step).flatMap(shuffleColumns);
  columns.splice(firstStore < 0 ? columns.length : firstStore, 0, ...shuffles);
  return { columns: [...columns, ...changeColumns(walk, at)], leftOut };
}
