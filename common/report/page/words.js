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

/** "data[5]" or "tile[2][3]", as the findings say it. */
function elementName({ name, space, dimensions, is_scalar }, index) {
  if (space === "invalid") return name;
  if (name.includes(" ")) return `element ${index} of ${name}`;
  if (is_scalar && index === 0) return name;
  let subscripts = "";
  for (const width of (dimensions ?? []).slice(1).reverse()) {
    const outer = Math.floor(index / width);
    subscripts = `[${index - outer * width}]${subscripts}`;
    index = outer;
  }
  return `${name}[${index}]${subscripts}`;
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
