// Checks that each link of the finished site leads to a file, and to an anchor in it if it names one.
import { existsSync, globSync } from "node:fs";
import { dirname, join } from "node:path";
import { BookError, read } from "./files.mjs";

/** `origins` names the file that a page came from. The pages in `planned` are yet to be written. */
export function checkLinks(site, origins, planned) {
  const pages = globSync("**/*.html", { cwd: site, exclude: ["files"] });
  const valuesIn = (page, attribute) =>
    new Set([...read(site, page).matchAll(`<\\w[^<>]*? ${attribute}="([^"]*)"`)].map(([, value]) => value));
  const anchors = new Map(pages.map((page) => [page, valuesIn(page, "id").union(valuesIn(page, "name"))]));

  const faults = [];
  for (const page of pages) {
    const blame = (link, fault) => faults.push(`${origins.get(page) ?? page}: the link to ${link} ${fault}.`);
    const loaded = valuesIn(page, "src");
    for (const link of loaded.union(valuesIn(page, "href"))) {
      if (/^([a-z]+:|\/\/)/.test(link)) {
        if (loaded.has(link) && !link.startsWith("data:")) blame(link, "would need the network");
        continue;
      }
      const [place, anchor] = link
        .replace(/\?[^#]*/, "")
        .split("#")
        .map(decodeURIComponent);
      const file = place ? join(dirname(page), place) : page;
      if (!planned.has(file) && !existsSync(join(site, file))) blame(link, "leads to no file");
      else if (anchor && !anchors.get(file)?.has(anchor)) blame(link, "leads to no heading");
    }
  }
  if (faults.length > 0) throw new BookError(faults.join("\n"));
}
