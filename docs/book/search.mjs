// Indexes mdBook's sections again, with the words of theme/words.js and the names of the API reference.
import { runInNewContext } from "node:vm";
import { escaped, read, write } from "./files.mjs";

/** Adds the short forms that people search for: syncthreads for __syncthreads, and memcpy for cudaMemcpy. */
const withShortForms = (text) => text.replace(/\b(?:__|cuda(?=[A-Z]))(\w+)/g, "$& $1");

/** What a result shows of its section. */
function teaserOf({ url, body }) {
  if (/^labs\/.*#questions$/.test(url)) return "Questions on the lesson, with folded answers.";
  // The lines and boxes of a diagram say nothing once they are on one line.
  return body.replace(/[\u2500-\u25ff]+/g, " ").replace(/\s+/g, " ");
}

export function rebuildSearch(site, names) {
  // The site's own scripts run here, so the index is made just as a browser will read it.
  const page = { search: {} };
  page.window = page;
  runInNewContext(`${read(site, "elasticlunr.min.js")}\n${read(site, "searchindex.js")}`, page);
  const { elasticlunr, search } = page;

  const sections = [
    ...Object.values(search.index.documentStore.docs).map((section) => ({
      ...section,
      // The first section of a page has the page's title twice.
      breadcrumbs: [...new Set(section.breadcrumbs.split(" » "))].join(" » "),
      url: search.doc_urls[section.id],
    })),
    ...names.map(({ name, kind, url }) => ({
      title: "",
      breadcrumbs: `API reference » ${escaped(name)}`,
      body: `The ${kind} ${name}`,
      url,
    })),
  ];

  const index = new elasticlunr.Index();
  index.pipeline.add(elasticlunr.stopWordFilter, elasticlunr.stemmer);
  for (const field of ["title", "body", "breadcrumbs"]) index.addField(field);
  for (const [id, section] of sections.entries()) {
    const { title, body, breadcrumbs } = section;
    // All the words of a query must be in one field, so the body has the title's too.
    index.addDoc({ id, title: withShortForms(title), body: withShortForms(`${title} ${body}`), breadcrumbs: "" });
    index.documentStore.addDoc(id, { breadcrumbs, body: teaserOf(section) });
  }

  const json = JSON.stringify({ ...search, index, doc_urls: sections.map(({ url }) => url) });
  const quoted = json.replace(/[\\']/g, "\\$&");
  write(site, "searchindex.js", `Object.assign(window.search, JSON.parse('${quoted}'));\n`);
}
