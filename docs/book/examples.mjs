// Links each lesson to the page that `cudalab view` draws of its worked example, and has those drawn.
import { execFile, spawnSync } from "node:child_process";
import { availableParallelism } from "node:os";
import { basename, dirname, join } from "node:path";
import { promisify } from "node:util";
import { BookError, read, write } from "./files.mjs";

// The program, and its output if that follows at once.
const EXAMPLE = /^<!-- example[\s\S]*?^```cuda\n([\s\S]*?)^```\n(?:\n```text\n[\s\S]*?^```\n)?/m;
const LINK =
  '<p class="example-link"><a href="example.html">See what each thread of this example does</a>, ' +
  "as <code>./cudalab view</code> draws it.</p>";
const WAY_BACK = '<nav style="margin: 8px 0"><a href="index.html#worked-example">Back to the lesson</a></nav>';

/** Returns the lesson with a link after its first example, which it adds to `examples`. */
export function linkExample(text, file, examples) {
  return text.replace(EXAMPLE, (whole, program) => {
    examples.push({ file, program, page: join(dirname(file), "example.html") });
    return `<a id="worked-example"></a>\n\n${whole}\n${LINK}\n`;
  });
}

async function draw(launcher, scratch, site, { file, program, page }) {
  // An example may write files, so each runs in a folder of its own.
  // The tests of the lessons give it the same name, so they share its compile.
  const folder = join(scratch, basename(dirname(file)));
  write(folder, "program.cu", program);
  const running = promisify(execFile)(launcher, ["view", "program.cu"], { cwd: folder });
  running.child.stdin.end();
  await running.catch(({ stderr, message }) => {
    throw new BookError(`${file}: view could not draw its example.\n${stderr || message}`);
  });
  write(site, page, read(folder, "program.html").replace("</header>", `${WAY_BACK}</header>`));
}

export async function drawExamples(root, scratch, site, examples) {
  const launcher = join(root, "cudalab");
  // The first use may have to set the workbook up, which the user should see.
  if (spawnSync(launcher, ["view", "--help"], { stdio: ["ignore", "ignore", "inherit"] }).status !== 0) {
    throw new BookError("The lessons' examples need cudalab view, which did not start.");
  }
  console.error(`Drawing the worked examples of ${examples.length} lessons...`);
  const waiting = examples.values();
  const work = async () => {
    for (const example of waiting) await draw(launcher, scratch, site, example);
  };
  const workers = await Promise.allSettled(Array.from({ length: availableParallelism() }, work));
  const failure = workers.find(({ status }) => status === "rejected");
  if (failure) throw failure.reason;
}
