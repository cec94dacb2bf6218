// Gives a page to each file and folder of the checkout that a lesson or the manual links to.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, extname, join } from "node:path";
import { BookError, escaped, hrefTo, pageOf, write } from "./files.mjs";

const LONGEST_SHOWN = 200_000;
const PICTURE = /\.(png|svg|jpe?g|gif|webp)$/;
const LANGUAGES = {
  cuda: [".cu", ".cuh", ".cpp", ".hpp", ".c", ".h"],
  javascript: [".js", ".mjs"],
  json: [".json", ".jsonc", ".ipynb"],
  python: [".py"],
  sh: [".sh"],
  toml: [".toml"],
  yaml: [".yml", ".yaml"],
};

const copyOf = (path) => join("files", path);

export class Sources {
  #linked = new Set();

  /** `chapters` are the Markdown files that have pages of their own. */
  constructor(root, src, chapters) {
    Object.assign(this, { root, src, chapters });
  }

  /** Where a link in `file` leads in the site. */
  href(file, target) {
    if (/^([a-z]+:|#)/.test(target)) return target;
    const [place, anchor] = target.split("#");
    const path = join(dirname(file), decodeURI(place)).replace(/\/$/, "");
    if (/^\.\.(\/|$)/.test(path) || place.startsWith("/") || !existsSync(join(this.root, path))) {
      throw new BookError(`${file}: the link to ${target} leads to no file of the checkout.`);
    }
    const chapter = [path, join(path, "README.md")].find((candidate) => this.chapters.includes(candidate));
    if (chapter) return hrefTo(pageOf(chapter), pageOf(file)) + (anchor ? `#${anchor}` : "");
    this.#add(path);
    return hrefTo(PICTURE.test(path) ? copyOf(path) : this.#pageOf(path), pageOf(file));
  }

  /** Writes the pages of all that was linked to. Returns their entries for the contents. */
  writePages() {
    const entries = [];
    const visit = (path, depth) => {
      const page = this.#pageOf(path);
      const children = [...this.#linked].filter((other) => dirname(other) === path).sort();
      const title = path === "." ? "Source files" : path;
      const body = this.#isFolder(path)
        ? children.map((child) => `- [${escaped(basename(child))}](${hrefTo(this.#pageOf(child), page)})`).join("\n")
        : this.#shown(path, page);
      write(this.src, page.replace(/\.html$/, ".md"), `# ${escaped(title)}\n\n${body}\n`);
      entries.push({ title: basename(title), page, depth });
      for (const child of children) visit(child, depth + 1);
    };
    visit(".", 0);
    return entries;
  }

  #isFolder(path) {
    return statSync(join(this.root, path)).isDirectory();
  }

  #pageOf(path) {
    return this.#isFolder(path) ? join("source", path, "index.html") : join("source", `${path}.html`);
  }

  #add(path) {
    for (let place = path; place !== "."; place = dirname(place)) this.#linked.add(place);
    if (this.#isFolder(path)) for (const name of readdirSync(join(this.root, path))) this.#add(join(path, name));
  }

  /** Copies a file to the site, and returns the Markdown that shows it. */
  #shown(path, page) {
    const bytes = readFileSync(join(this.root, path));
    // mdBook copies every file but Markdown.
    const copy = copyOf(path.replace(/\.md$/, ".md.txt"));
    write(this.src, copy, bytes);
    const href = hrefTo(copy, page);
    if (PICTURE.test(path)) return `![${escaped(path)}](${href})`;
    const download = `<a href="${href}" download>Download this file</a>`;
    if (bytes.includes(0) || bytes.length > LONGEST_SHOWN) return `${download} (${bytes.length} bytes).`;

    const text = bytes.toString().trimEnd();
    const fence = "`".repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
    const language = Object.keys(LANGUAGES).find((name) => LANGUAGES[name].includes(extname(path))) ?? "text";
    return `${fence}${language}\n${text}\n${fence}\n\n${download}`;
  }
}
