// Joins the book to Doxygen's API reference, by the names in Doxygen's tag file.
import { escaped, hrefTo } from "./files.mjs";

// Elsewhere a word such as `Kernel` may mean something else, so only macros are linked there.
const PAGES_ABOUT_THE_API = ["docs/error-check-library.html", "docs/writing-exercises.html"];

/** Each header, namespace, class and member, with its kind, its full name and its place in the site. */
export function namesIn(tags) {
  const field = (xml, name) =>
    (xml.match(`<${name}>(.*?)</${name}>`)?.[1] ?? "")
      .replaceAll("&lt;", "<")
      .replaceAll("&gt;", ">")
      .replaceAll("&amp;", "&");
  const names = new Map();
  const add = (name, kind, url) => names.has(name) || names.set(name, { name, kind, url: `api/${url}` });
  for (const [compound, kind] of tags.matchAll(
    /<compound kind="(file|namespace|class|struct)">[\s\S]*?<\/compound>/g,
  )) {
    const owner = field(compound, "name");
    if (owner.endsWith(".dox")) continue;
    add(owner, kind === "file" ? "header" : kind, field(compound, "filename"));
    for (const [member, memberKind] of compound.matchAll(/<member kind="(\w+)"[\s\S]*?<\/member>/g)) {
      const url = `${field(member, "anchorfile")}#${field(member, "anchor")}`;
      if (memberKind === "define") add(field(member, "name"), "macro", url);
      else if (kind !== "file") add(`${owner}::${field(member, "name")}`, memberKind, url);
    }
  }
  return [...names.values()];
}

/** For each name that `page` links to the reference when it stands in code, the link. */
export function referenceLinks(names, page) {
  const links = new Map();
  for (const { name, kind, url } of names) {
    const [file, anchor] = url.split("#");
    const href = hrefTo(file, page) + (anchor ? `#${anchor}` : "");
    const shortName = name.match(/^\w+::(\w+)$/)?.[1];
    if (kind === "macro") links.set(name, href);
    if (shortName && PAGES_ABOUT_THE_API.includes(page)) links.set(shortName, href).set(name, href);
  }
  return links;
}

/** The chapter that leads into the reference. */
export function referencePage(names) {
  const list = (...kinds) =>
    names
      .filter(({ kind }) => kinds.includes(kind))
      .map(({ name, url }) => `- [${escaped(name)}](${url})`)
      .sort()
      .join("\n");
  return [
    "# API reference",
    "[The reference](api/index.html) covers the error-check library and the test kit. The book's search finds its names.",
    ...["## Macros", list("macro"), "## Classes", list("class", "struct"), "## Headers", list("header"), ""],
  ].join("\n\n");
}
