// At a breakpoint, `print` must give what cuda-gdb gave on a GPU. recorded/record.sh makes the recordings.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Learner } from "./learner.mjs";

const folder = join(import.meta.dirname, "recorded");
const learner = new Learner();
const captures = (text, pattern) => [...text.matchAll(pattern)].map((match) => match[1]);

for (const name of readdirSync(folder).filter((file) => file.endsWith(".cu"))) {
  test(name, () => {
    const source = readFileSync(join(folder, name), "utf8");
    const commands = captures(source, /^\/\/: (.*)$/gm);
    const recording = readFileSync(join(folder, name.replace(/cu$/, "txt")), "utf8");
    // cuda-gdb shows a reference's type and address before its value.
    const recorded = captures(recording, /^\$\d+ = (?:\(.*\) @0x\w+: )?(.*)$/gm);
    const asked = captures(commands.join("\n"), /^print\S* (.*)$/gm);
    assert.equal(recorded.length, asked.length);

    learner.save(name, source);
    const { output } = learner.type(`./cudalab debug ${name}`, commands.join("\n"));
    const expected = asked.map((expression, at) => `${expression} = ${recorded[at]}`);
    assert.deepEqual(captures(output, /^\(cudalab\) print.*\n(.*)$/gm), expected);
  });
}
