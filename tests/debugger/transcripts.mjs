// Replays the transcripts in Markdown pages, and fails unless they show what really happens.
//
//   with-node.sh transcripts.mjs [--update] PAGE...
//
// The block after `<!-- save as NAME -->` becomes a file. In the block after `<!-- transcript -->`, a line that
// starts with `$ ` is run, and the `(cudalab) ` lines below it are its input. A block may continue the one before.
import { readFileSync, writeFileSync } from "node:fs";
import { Learner } from "./learner.mjs";

const BLOCK = /^<!-- (?:save as (\S+)|transcript) -->\n(?:<!--.*\n)*```\w*\n([\s\S]*?)^```$/dgm;
const PROMPT = "(cudalab) ";

const isCommand = (line) => line.startsWith("$ ");
const isTyped = (line) => isCommand(line) || line.startsWith(PROMPT);
const linesOf = (text) => text.match(/.*\n|.+/g) ?? [];

/** Each typed line, with the lines that followed it. */
function replay(learner, [command, ...typed]) {
  const input = typed.map((line) => line.slice(PROMPT.length)).join("");
  const { output, status } = learner.type(command.slice(2), input);
  const turns = [command];
  for (const line of linesOf(output + (status === 0 ? "" : `[exit ${status}]\n`))) {
    if (line.startsWith(PROMPT)) turns.push(line);
    else turns[turns.length - 1] += line;
  }
  return [...turns, ...typed.slice(turns.length - 1).map((line) => `${line}[never read]\n`)];
}

/** The page's transcripts, each with what it should hold. */
function replayAll(page) {
  const blocks = [...page.matchAll(BLOCK)].map((match) => ({
    file: match[1],
    text: match[2],
    range: match.indices[2],
    typed: match[1] ? [] : linesOf(match[2]).filter(isTyped),
  }));
  const learner = blocks.length > 0 && new Learner();
  const unrun = blocks.flatMap(({ typed }) => typed);
  const turns = [];
  for (const block of blocks) {
    if (block.file) learner.save(block.file, block.text);
    while (turns.length < block.typed.length) {
      const next = unrun.findIndex((line, at) => at > 0 && isCommand(line));
      turns.push(...replay(learner, unrun.splice(0, next < 0 ? unrun.length : next)));
    }
    block.real = turns.splice(0, block.typed.length).join("");
  }
  return blocks.filter(({ file }) => !file);
}

const updates = process.argv.includes("--update");
let count = 0;
for (const path of process.argv.slice(2).filter((word) => word !== "--update")) {
  let page = readFileSync(path, "utf8");
  for (const { text, real, range } of replayAll(page).reverse()) {
    count += 1;
    if (text === real) continue;
    if (updates) {
      page = page.slice(0, range[0]) + real + page.slice(range[1]);
      writeFileSync(path, page);
      continue;
    }
    const [shown, happened] = [linesOf(text), linesOf(real)];
    const at = [...shown, ""].findIndex((line, number) => line !== (happened[number] ?? ""));
    const line = linesOf(page.slice(0, range[0])).length + at + 1;
    console.error(`${path}:${line} shows:\n${shown.slice(at, at + 8).join("")}`);
    console.error(`but this happens:\n${happened.slice(at, at + 8).join("")}`);
    process.exitCode = 1;
  }
}
if (count === 0) throw new Error("These pages have no transcript.");
console.log(`Replayed ${count} transcripts.`);
