// What the book's scripts share: files, paths between pages, and the error that stops the build.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";

/** A fault in the pages or on the machine. Its message is all that the user needs. */
export class BookError extends Error {}

export const read = (folder, path) => readFileSync(join(folder, path), "utf8");

export function write(folder, path, content) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), content);
}

/** The page that a Markdown file of the checkout becomes. */
export const pageOf = (file) => file.replace(/(^|\/)README\.md$/, "$1index.md").replace(/\.md$/, ".html");

/** A link from one page of the site to a file of it, which is safe in Markdown and in HTML. */
export function hrefTo(target, page) {
  // mdBook would change any ".md" in a link to ".html".
  return encodeURI(relative(dirname(page), target)).replace(
    /[()#?&]|\.(?=md)/g,
    (character) => `%${character.charCodeAt(0).toString(16)}`,
  );
}

/** Text that Markdown and HTML both show as it is. */
export const escaped = (text) => text.replace(/[&<>"*_`[\]\\]/g, (character) => `&#${character.charCodeAt(0)};`);
