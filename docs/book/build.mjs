// Builds the book of the checkout ROOT in STAGE/site. build.sh runs it as: node build.mjs ROOT STAGE TOOLS
import { spawnSync } from "node:child_process";
import { appendFileSync, copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { writePages } from "./contents.mjs";
import { drawExamples } from "./examples.mjs";
import { BookError, read, write } from "./files.mjs";
import { checkLinks } from "./links.mjs";
import { namesIn } from "./reference.mjs";
import { rebuildSearch } from "./search.mjs";

const [root, stage, tools] = process.argv.slice(2);
const site = join(stage, "site");

/** Runs a tool in the stage. Whatever it complains of stops the book. */
function runTool(name, ...words) {
  // The tools see only links, and never the checkout's path, which may hold any character.
  // search.mjs replaces mdBook's index, so a warning about that does not matter.
  const env = { ...process.env, MDBOOK_LOG: "warn,mdbook_html::html_handlebars::search=error" };
  const { status, stderr, error } = spawnSync(join(tools, name), words, { cwd: stage, env, encoding: "utf8" });
  if (status !== 0 || stderr) throw new BookError(`${name} says:\n${error ?? stderr}`);
}

try {
  for (const folder of ["common", "docs"]) symlinkSync(join(root, folder), join(stage, folder));
  copyFileSync(join(root, "docs/book/book.toml"), join(stage, "book.toml"));

  mkdirSync(join(stage, "src"));
  runTool("doxygen", "-l", "layout.xml");
  const tabs = read(root, "docs/book/theme/tabs.xml");
  write(stage, "layout.xml", read(stage, "layout.xml").replace(/<navindex>[\s\S]*<\/navindex>/, tabs));
  runTool("doxygen", "docs/book/Doxyfile");
  // Only crawlers see this page, and it lists anchors that Doxygen did not write.
  write(stage, "src/api/doxygen_crawl.html", "");
  const names = namesIn(read(stage, "names.xml"));

  const { origins, examples } = writePages(root, join(stage, "src"), names);
  runTool("mdbook", "build");
  // These must run before mdBook's own scripts use the two libraries.
  appendFileSync(join(site, "highlight.js"), `\n${read(root, "docs/book/theme/cuda.js")}`);
  appendFileSync(join(site, "elasticlunr.min.js"), `\n${read(root, "docs/book/theme/words.js")}`);
  rebuildSearch(site, names);

  // The examples take longest, so a broken link is reported first.
  checkLinks(site, origins, new Set(examples.map(({ page }) => page)));
  await drawExamples(root, join(stage, "examples"), site, examples);
} catch (error) {
  console.error(error instanceof BookError ? error.message : error);
  process.exitCode = 1;
}
