// The recording, and the learner's names for what is in it.

const readJson = (id) => JSON.parse(document.getElementById(id).textContent || "null");
const scene = readJson("scene");
// Their fields are described in simulator/recorder/recording.hpp. Either may be null.
const accesses = readJson("accesses");
const costs = readJson("costs");

const WARP_SIZE = 32;
const Act = { read: 0, write: 1, atomic: 2, barrier: 3, warpBarrier: 4 };
const VERBS = ["read", "wrote", "atomically updated"];

const range = (count, first = 0) => Array.from({ length: count }, (_, at) => first + at);
const sortedSet = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
const hasLane = (lanes, lane) => ((lanes >>> lane) & 1) === 1;
const product = (extent) => extent[0] * extent[1] * extent[2];
const counted = (count, noun, plural = `${noun}s`) => `${count} ${count === 1 ? noun : plural}`;
const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
const span = (low, high) => (low === high ? `${low}` : `${low} to ${high}`);

function groupedBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** "3" or "(3, 1)": a block's place in its grid, or a thread's in its block. */
function placeIn([x, y, z], index) {
  const place = [index % x, Math.floor(index / x) % y, Math.floor(index / x / y)];
  return y === 1 && z === 1 ? `${index}` : `(${place.slice(0, z === 1 ? 2 : 3).join(", ")})`;
}

function threadName(shape, thread) {
  const size = product(shape.block);
  const block = placeIn(shape.grid, Math.floor(thread / size));
  return `thread ${placeIn(shape.block, thread % size)} of block ${block}`;
}

/** The source's element that a cell starts in, and the part of it, such as ".y". */
function declaredPlace({ element_size, declared_size, members }, cell) {
  if (!declared_size) return [cell, ""];
  const index = Math.floor((cell * element_size) / declared_size);
  const offset = cell * element_size - index * declared_size;
  return [index, members?.[offset / element_size] || (offset === 0 ? "" : ` at byte ${offset}`)];
}

/** "4 elements", as the source counts them. */
const elementCount = (array) => counted(declaredPlace(array, array.elements)[0], "element");

/** "data[5]", "tile[2][3]" or "points[1].y". */
function elementName(array, cell) {
  const { name, space, dimensions, is_scalar } = array;
  if (space === "invalid") return name;
  if (name.includes(" ")) return `element ${cell} of ${name}`;
  let [index, member] = declaredPlace(array, cell);
  if (is_scalar && index === 0) return name + member;
  let subscripts = "";
  for (const width of (dimensions ?? []).slice(1).reverse()) {
    const outer = Math.floor(index / width);
    subscripts = `[${index - outer * width}]${subscripts}`;
    index = outer;
  }
  return `${name}[${index}]${subscripts}${member}`;
}

/** Of a scope's variables that share a name, the last hides the others. */
function variableName(launch, { variables }, variable) {
  const name = launch.variables[variable];
  const isHidden = variables.findLast((other) => launch.variables[other] === name) !== variable;
  return isHidden ? `${name} (hidden)` : name;
}

function inBytes(bytes) {
  const power = bytes >= 2 ** 20 ? 2 : bytes >= 2 ** 10 ? 1 : 0;
  const figure = Number((bytes / 1024 ** power).toFixed(1));
  return power === 0 ? counted(bytes, "byte") : `${figure} ${["", "KiB", "MiB"][power]}`;
}

for (const source of scene.sources) source.lines = source.text.split(/\r?\n/);

/** The recording has the name that nvcc saw, and a finding may have the path. */
const sourceOf = (place) => scene.sources.find(({ names }) => names.includes(place?.file));
const lineText = (place) => (sourceOf(place)?.lines[place.line - 1] ?? "").trim().slice(0, 160);
const lineId = (place) => `line-${scene.sources.indexOf(sourceOf(place))}-${place.line}`;

/** "line 7", with its file unless that is the learner's own; or "in a library". */
function lineName(place) {
  const source = sourceOf(place);
  if (!source) return "in a library";
  return `line ${place.line}${source === scene.sources[0] ? "" : ` of ${source.title}`}`;
}

/** "turn 2 of the loop on line 5", from the innermost loop out. A turn is a line and a number. */
const turnsName = (turns) =>
  turns
    .map(([line, number]) => `${number ? `turn ${number}` : "a turn"} of the loop on ${lineName(accesses.lines[line])}`)
    .reverse()
    .join(", in ");

/** The finding with this id, unless it was dropped. */
const findingFor = (id) => scene.findings.find((found) => found.id === id);
/** The finding that the test's failure tells of, if any. */
const causeOfFailure = scene.findings.find(({ is_cause }) => is_cause);
