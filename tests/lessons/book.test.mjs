// Builds the book once, and reads it from disk in Chromium. book.sh runs this.
// The build itself stops at a broken link, which the tests on a small checkout prove.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, existsSync, globSync, mkdtempSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, afterEach, before, beforeEach, describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { read, write } from "../../docs/book/files.mjs";
import { Browser } from "./browser.mjs";

const root = join(import.meta.dirname, "../..");
const scratch = realpathSync(mkdtempSync(join(tmpdir(), "cudalab-book-")));
after(() => rmSync(scratch, { recursive: true, maxRetries: 10 }));

const labs = globSync("labs/[0-9]*/lab.toml", { cwd: root }).sort().map(dirname);
const manual = globSync("docs/*.md", { cwd: root });
const singleSpaced = (text) => text.replace(/\s+/g, " ").trim();

describe("the book", () => {
  const book = join(scratch, "a $book");
  before(() => {
    const built = spawnSync(join(root, "cudalab"), ["book", "--out", book], { encoding: "utf8" });
    assert.equal(built.status, 0, built.stderr);
    assert.equal(built.stdout, `${book}/index.html\n`);
  });

  it("has every lesson in order, and every page of the manual", () => {
    const listed = [...read(book, "toc.html").matchAll(/<a href="([^"]+)"/g)].map(([, page]) => page);
    assert.deepEqual(
      listed.filter((page) => page.startsWith("labs/")),
      labs.map((lab) => `${lab}/index.html`),
    );
    for (const file of manual) assert.ok(listed.includes(file.replace(/md$/, "html")), file);
  });

  it("names no folder of the machine that built it", () => {
    for (const page of globSync("{api/*,labs/*/*}.html", { cwd: book })) {
      assert.ok(!read(book, page).includes(`${realpathSync(root)}/`), page);
    }
  });

  describe("in Chromium", { skip: !process.env.CHROMIUM }, () => {
    let browser;
    const open = (page) => browser.open(pathToFileURL(join(book, page)).href);
    const place = async () => decodeURIComponent(await browser.ask(() => location.pathname)).slice(book.length + 1);
    const textsOf = (selector) =>
      browser.ask((selector) => [...document.querySelectorAll(selector)].map((node) => node.innerText), selector);

    async function assertIsAt(link, y) {
      const box = await browser.ask((link) => document.querySelector(link).getClientRects()[0].toJSON(), link);
      assert.ok(box.top < y && y < box.bottom, `the link moved from ${y} to ${box.top}`);
    }

    /** The targets of the results, best first. */
    async function search(words) {
      const isOpen = await browser.ask(() => document.querySelector("#mdbook-searchbar").checkVisibility());
      if (!isOpen) await browser.click("#mdbook-search-toggle");
      await browser.ask(() => document.querySelector("#mdbook-searchbar").select());
      await browser.paste(words);
      await browser.until(
        (words) => document.querySelector("#mdbook-searchresults-header").innerText.includes(`'${words}'`),
        words,
      );
      return browser.ask(() =>
        [...document.querySelectorAll("#mdbook-searchresults a")].map((link) =>
          link.getAttribute("href").replace(/^(\.\.\/)+|\?[^#]*/g, ""),
        ),
      );
    }

    before(async () => {
      browser = await Browser.start(process.env.CHROMIUM, join(scratch, "profile"));
    });
    after(() => browser?.stop());
    beforeEach(() => browser.resize(1366, 900));
    afterEach(() => assert.deepEqual(browser.troubles.splice(0), []));

    it("search finds CUDA's names, wherever they stand in a line of code", async () => {
      await open("index.html");
      for (const [words, section] of [
        ["atomicCAS", "labs/04-atomics/index.html#compare-and-swap"],
        ["__syncthreads", "labs/07-shared-memory/index.html#the-barrier"],
        ["syncthreads()", "labs/07-shared-memory/index.html#the-barrier"],
        ["cudaMemcpyAsync", "labs/12-streams/index.html#asynchronous-copies"],
        ["__shfl_down_sync", "labs/09-warps/index.html#votes-and-shuffles"],
        // In these sections, the name is only inside brackets or after a scope.
        ["cudaStreamDestroy", "labs/12-streams/index.html#a-stream-is-a-queue"],
        ["BlockReduce", "labs/10-reduce-and-scan/index.html#the-cub-library"],
        ["Hillis-Steele", "labs/10-reduce-and-scan/index.html#scan"],
        ["privatization", "labs/07-shared-memory/index.html#privatisation"],
        ["bank conflicts", "docs/glossary.html#bank-conflict"],
        ["DeviceArray", "api/"],
      ]) {
        const found = await search(words);
        assert.ok(
          found.some((url) => url.startsWith(section)),
          `${words} found only ${found.join(", ")}`,
        );
      }
      assert.deepEqual(await search("atomicNothing"), []);
    });

    it("search leads to the word, and Back to the results", async () => {
      await open("labs/01-indexing/index.html");
      const found = await search("atomicCAS");
      await browser.follow("#mdbook-searchresults a");
      assert.equal(await place(), found[0].split("#")[0]);
      assert.ok((await textsOf("main mark")).includes("atomicCAS"));
      await browser.back();
      await browser.until(
        (count) => document.querySelectorAll("#mdbook-searchresults a").length === count,
        found.length,
      );
    });

    it("keeps each answer folded until it is asked for, in search too", async () => {
      const answer = "3 × 100 + 7 = 307";
      await open("labs/01-indexing/index.html");
      assert.ok(!(await textsOf("main"))[0].includes(answer));
      await browser.click("details.answer > summary");
      const [first, second] = (await textsOf("li:has(> details.answer)")).map(singleSpaced);
      assert.match(first, /^In <<<5, 100>>>, .*\? Answer 3 × 100 \+ 7 = 307\.$/);
      assert.match(second, /\? Answer$/);

      assert.ok((await search("307")).includes("labs/01-indexing/index.html#questions"));
      assert.ok(!(await textsOf("#mdbook-searchresults"))[0].includes(answer));
    });

    it("Back returns to the same place, with the same answers open", async () => {
      const link = 'main a[href$="solutions/01-indexing/squares.cu.html"]';
      for (const width of [1366, 390]) {
        await browser.resize(width, 700);
        await open("docs/glossary.html");
        await open("labs/01-indexing/index.html");
        await browser.click("li:nth-child(2) > details.answer > summary");
        await browser.until(() => history.state);
        const { y } = await browser.reach(link);
        await browser.follow(link);
        assert.deepEqual(await textsOf("main pre > code"), [read(root, "solutions/01-indexing/squares.cu")]);
        await browser.back();
        await assertIsAt(link, y);
        assert.match((await textsOf("details[open]")).join(), /^Answer\s+Five blocks[^?]*spare\.$/);
      }
    });

    it("Back returns to the same place in the API reference", async () => {
      const link = '.memberdecls a[href="structlabkit_1_1Tolerance.html"]';
      await open("api/namespacelabkit.html");
      const { y } = await browser.reach(link);
      assert.ok((await browser.ask(() => scrollY)) > 0);
      await browser.follow(link);
      await browser.back();
      await assertIsAt(link, y);
    });

    it("highlights CUDA", async () => {
      await open("labs/01-indexing/index.html");
      const colours = new Set(await browser.ask(() => [getComputedStyle(document.querySelector("pre > code")).color]));
      for (const [kind, ...words] of [
        ["cuda-keyword", "__global__"],
        ["cuda-variable", "threadIdx", "blockDim"],
        ["cuda-api", "cudaMalloc", "cudaMemcpyHostToDevice", "CUDA_CHECK"],
        ["keyword", "void", "dim3"],
        ["title", "add_ten"],
        ["comment", "// 256 threads"],
      ]) {
        const marked = await textsOf(`.hljs-${kind}`);
        for (const word of words) assert.ok(marked.includes(word), `${word} is not a ${kind}`);
        const colour = await browser.ask(
          (kind) => getComputedStyle(document.querySelector(`.hljs-${kind}`)).color,
          kind,
        );
        assert.ok(!colours.has(colour), `a ${kind} has no colour of its own`);
        colours.add(colour);
      }
      assert.deepEqual(new Set(await textsOf(".hljs-cuda-launch")), new Set(["<<<", ">>>"]));
    });

    it("links each lesson to a picture of its example, and back", async () => {
      for (const lab of labs) {
        assert.match(read(book, `${lab}/index.html`), /<a href="example.html">/, lab);
        assert.match(read(book, `${lab}/example.html`), /Back to the lesson/, lab);
      }
      await open("labs/01-indexing/index.html");
      await browser.follow(".example-link a");
      assert.match((await textsOf("body"))[0], /add_ten<<<1, 256>>>[\s\S]*15 18 12 17/);
      assert.ok((await textsOf("[role=gridcell]")).length > 0);
      await browser.follow("header nav a");
      assert.equal(await place(), "labs/01-indexing/index.html");
    });

    it("leads to the API reference, and back", async () => {
      await open("labs/05-error-checking/index.html");
      await browser.follow('main a[href*="api/"]');
      assert.match((await textsOf(".memitem")).join(), /#define CUDA_CHECK\b/);
      await browser.follow('.tablist a[href="../index.html"]');
      assert.equal(await place(), "index.html");
      await browser.back();
      await browser.follow('.tablist a[href*="?search"]');
      await browser.until(() => document.activeElement.id === "mdbook-searchbar");
    });

    it("shows all the code of every page, and fits a phone of 390 pixels", async () => {
      await browser.resize(390, 844);
      const chapters = [
        ["README.md", "index.html"],
        ...labs.map((lab) => [`${lab}/README.md`, `${lab}/index.html`]),
        ...manual.map((file) => [file, file.replace(/md$/, "html")]),
      ];
      const others = ["api/index", "api/check_8hpp", "api/namespacelabkit", "source/labs/01-indexing/squares.cu"];
      for (const [file, page] of [...chapters, ...others.map((name) => [undefined, `${name}.html`])]) {
        await open(page);
        const seen = await browser.ask(() => {
          const main = document.querySelector("main, div.contents");
          const { left, right } = main.getBoundingClientRect();
          const widest = Math.max(document.documentElement.scrollWidth, left + main.scrollWidth);
          return { left, right, widest, text: main.textContent, unfolded: main.querySelector("#answers") !== null };
        });
        assert.ok(seen.left <= 20 && seen.right >= 370, `${page} has text from ${seen.left} to ${seen.right}`);
        assert.ok(seen.widest <= 390, `${page} is ${seen.widest} pixels wide`);
        if (!file) continue;
        if (file.startsWith("labs/")) assert.ok(!seen.unfolded, `${page} shows its answers`);
        const shown = singleSpaced(seen.text);
        const markdown = read(root, file).replace(/^<!--.*/gm, "");
        for (const [, block, span] of markdown.matchAll(/^ *```.*\n([\s\S]*?)^ *```$|`([^`]+)`/gm)) {
          const code = singleSpaced(block ?? span.replaceAll("\\|", "|"));
          assert.ok(shown.includes(code), `${page} lacks ${code}`);
        }
      }
    });

    it("has its contents within reach on a phone", async () => {
      const link = '#mdbook-sidebar a[href$="labs/04-atomics/index.html"]';
      await browser.resize(390, 844);
      await open("index.html");
      await browser.click("#mdbook-sidebar-toggle");
      await browser.until(() => document.querySelector("#mdbook-sidebar").getBoundingClientRect().left === 0);
      await browser.until((link) => document.querySelector(link).checkVisibility(), link);
      await browser.follow(link);
      assert.equal(await place(), "labs/04-atomics/index.html");
    });
  });
});

describe("the book of a small checkout", () => {
  const checkout = join(scratch, "a checkout");
  const site = join(scratch, "small");
  const lesson = "labs/21-new/README.md";
  before(() => {
    cpSync(join(root, "docs/book"), join(checkout, "docs/book"), { recursive: true });
    for (const part of [".setup", "common", "cudalab"]) symlinkSync(join(root, part), join(checkout, part));
    for (const page of ["README", "docs/error-check-library", "docs/writing-exercises"]) {
      write(checkout, `${page}.md`, "# A page\n");
    }
    write(checkout, "labs/21-new/lab.toml", "");
  });

  function build(text, out = site) {
    write(checkout, lesson, `# Lab 21: New\n\n${text}\n`);
    return spawnSync(join(checkout, "docs/book/build.sh"), ["--out", out], { encoding: "utf8" });
  }

  it("finds new pages, and shows any file that they link to as text", () => {
    write(checkout, "docs/new.md", "# A new page\n");
    write(checkout, "labs/21-new/given/a_b (1).cuh", "```\n<script>{{#include x}}</script>\n");
    write(checkout, "labs/21-new/given/notes.md", "[no link](absent)\n");
    write(checkout, "labs/21-new/given/weights.bin", "\0\x01");
    const built = build("[Given](given/), [this lab](../21-new), and `[no link](absent)`.");
    assert.equal(built.status, 0, built.stderr);
    assert.match(read(site, "toc.html"), /Lab 21: New.*A new page/s);
    assert.match(read(site, "source/labs/21-new/given/a_b (1).cuh.html"), /```\n&lt;script&gt;\{\{#include x\}\}/);
    assert.ok(existsSync(join(site, "files/labs/21-new/given/weights.bin")));
  });

  for (const [fault, text, message] of [
    ["a link to no file", "[This](absent.cu)", /absent\.cu leads to no file/],
    ["a link out of the checkout", "[This](../../..)", /leads to no file of the checkout/],
    ["a link to no heading", "[This](../../README.md#absent)", /#absent leads to no heading/],
    ["a picture from the network", "![This](https://example.invalid/a.png)", /would need the network/],
    ["a question with no answer", "## Questions\n\n1. A?\n2. B?\n\n### Answers\n\n1. C.", /2 questions, but 1/],
    ["an example that does not compile", "<!-- example -->\n```cuda\n#error broken\n```", /could not draw.*broken/s],
  ]) {
    it(`stops at ${fault}`, () => {
      const built = build(text);
      assert.equal(built.status, 3, built.stderr);
      assert.ok(built.stderr.includes(`${lesson}: `), built.stderr);
      assert.match(built.stderr, message);
    });
  }

  it("refuses a folder that holds something else", () => {
    assert.equal(build("", join(checkout, "docs")).status, 2);
  });
});
