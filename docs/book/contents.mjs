// Finds the lessons and the manual in a checkout, and writes them and their contents for mdBook.
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { linkExample } from "./examples.mjs";
import { BookError, escaped, pageOf, read, write } from "./files.mjs";
import { foldAnswers, markMessages, withLinks } from "./markdown.mjs";
import { referenceLinks, referencePage } from "./reference.mjs";
import { Sources } from "./sources.mjs";

/** The manual's parts and their order are those of the README's tables. Other pages come last. */
function partsOfManual(root) {
  const unplaced = new Set(globSync("docs/**/*.md", { cwd: root }).sort());
  const parts = [];
  for (const [, title, rows] of read(root, "README.md").matchAll(/^\| (For [^|]+?) \|.*\n((?:\|.*\n)+)/gm)) {
    const linked = [...rows.matchAll(/\]\(([^)#]+)/g)].map(([, file]) => file);
    parts.push({ title, files: linked.filter((file) => unplaced.delete(file)) });
  }
  if (existsSync(join(root, "CHANGELOG.md"))) unplaced.add("CHANGELOG.md");
  return [...parts, { title: "More", files: [...unplaced] }];
}

function titleOf(root, file) {
  const title = read(root, file).match(/^# (.+)/m)?.[1];
  if (!title) throw new BookError(`${file}: a page needs a title, such as "# Title".`);
  return title;
}

/**
 * Fills the folder `src`. Returns the worked examples that the lessons link to, and for each page
 * the file of the checkout that it comes from.
 */
export function writePages(root, src, names) {
  const lessons = globSync("labs/[0-9]*/lab.toml", { cwd: root })
    .sort()
    .map((file) => join(dirname(file), "README.md"))
    .filter((file) => existsSync(join(root, file)));
  const parts = [{ title: "Lessons", files: lessons }, ...partsOfManual(root)];
  const chapters = ["README.md", ...parts.flatMap(({ files }) => files)];
  const sources = new Sources(root, src, chapters);
  const chapterOf = (page) => page.replace(/\.html$/, ".md");

  const examples = [];
  for (const file of chapters) {
    const page = pageOf(file);
    let text = withLinks(read(root, file), (target) => sources.href(file, target), referenceLinks(names, page));
    if (lessons.includes(file)) text = linkExample(foldAnswers(markMessages(text), file), file, examples);
    write(src, chapterOf(page), text);
  }
  write(src, "reference.md", referencePage(names));

  const entry = (title, page, depth = 0) => `${"  ".repeat(depth)}- [${title}](<${chapterOf(page)}>)`;
  const summary = [
    "[Introduction](index.md)",
    ...parts
      .filter(({ files }) => files.length > 0)
      .flatMap(({ title, files }) => [`# ${title}`, ...files.map((file) => entry(titleOf(root, file), pageOf(file)))]),
    "# Reference",
    entry("API reference", "reference.html"),
    ...sources.writePages().map(({ title, page, depth }) => entry(escaped(title), page, depth)),
  ];
  write(src, "SUMMARY.md", `# Summary\n\n${summary.join("\n")}\n`);
  return { examples, origins: new Map(chapters.map((file) => [pageOf(file), file])) };
}
