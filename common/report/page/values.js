// The values of a recording. Their lists are described at Launch::values.

const UNSET = "unset";

/** A function from a place in a list to the text there, or undefined if the list was not kept. */
function listOf(launch, id) {
  if (!id) return undefined;
  launch.lists ??= [];
  launch.lists[id] ??= unpacked(launch.values[id]);
  return launch.lists[id];
}

function unpacked(packed) {
  if (packed[0] === "~") {
    const [, first, stride] = packed.split("~").map(Number);
    return (at) => `${first + at * stride}`;
  }
  const texts = packed.split(";");
  return (at) => texts[texts.length === 1 ? 0 : at];
}

const lanesIn = (mask) => range(WARP_SIZE).filter((lane) => hasLane(mask, lane));

/** A list with a value for each of some lanes, as a Map from the lanes. */
const byLane = (launch, id, mask) => new Map(lanesIn(mask).map((lane, at) => [lane, listOf(launch, id)?.(at)]));

/** For a table: each fraction in a text with at most five digits. */
const shortened = (text) =>
  text.replace(/\d+\.\d+(e[-+]\d+)?/g, (number) =>
    number.length <= 7 ? number : `${Number(Number(number).toPrecision(5))}`,
  );

const hasContents = ({ arrays, blocks }) =>
  arrays.some(({ after }) => after) || blocks.some(({ shared }) => shared.length > 0);

/** What an array held `before` or `after` the launch, as listOf gives it. Shared memory starts unset. */
function contentsOf(launch, array, block, moment) {
  if (array.space !== "shared") return listOf(launch, array[moment]);
  const [, id] = block.shared.find(([number]) => launch.arrays[number] === array) ?? [];
  return id && moment === "before" ? () => UNSET : listOf(launch, id);
}
