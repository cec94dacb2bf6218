// The source, with findings and traffic on their lines.

const TOKENS = /(\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|\b(?:__\w+|(?:thread|block)Idx|(?:block|grid)Dim)\b)/;

/** The nodes of each line, with comments and CUDA's own words set apart. */
function highlighted(text) {
  const lines = [[]];
  text
    .replace(/\r?\n$/, "")
    .split(TOKENS)
    .forEach((token, at) => {
      const style = at % 2 === 0 || token[0] === '"' ? null : token[0] === "/" ? "span.faint" : "span.cuda";
      token.split(/\r?\n/).forEach((part, breaks) => {
        if (breaks > 0) lines.push([]);
        lines.at(-1).push(style ? html(style, part) : part);
      });
    });
  return lines;
}

function trafficChips(line, traffic) {
  const chip = (text, isAbout) => {
    const requests = costs.requests.filter((request) => request.line === line && isAbout?.(request));
    if (requests.length === 0) return html("span.chip", text);
    const worst = requests.reduce((a, b) => (wasteOf(b) > wasteOf(a) ? b : a));
    const link = html(
      `a.chip${isWasteful(worst) ? ".costly" : ""}`,
      { href: "#warp" },
      isWasteful(worst) && "▲ ",
      text,
    );
    link.addEventListener("click", () => showRequest(worst));
    return link;
  };
  const global = (kind, writes) => {
    const [requests, sectors] = ["requests", "sectors"].map((what) => traffic[`global_${kind}_${what}`]);
    return (
      requests > 0 &&
      chip(
        `${counted(requests, kind)} · ${counted(Number((sectors / requests).toFixed(1)), "sector")} each`,
        (request) => !request.shared && request.writes === writes,
      )
    );
  };
  const conflicts = traffic.shared_load_conflicts + traffic.shared_store_conflicts;
  return [
    global("load", false),
    global("store", true),
    conflicts > 0 && chip(counted(conflicts, "bank conflict"), (request) => request.shared),
    traffic.atomics > 0 && chip(counted(traffic.atomics, "atomic")),
    traffic.divergent_branches > 0 &&
      chip(counted(traffic.divergent_branches, "divergent branch", "divergent branches")),
  ];
}

function listing(source) {
  const isHere = (place) => sourceOf(place) === source;
  const traffic = new Map(
    (costs?.traffic ?? [])
      .filter(([line]) => isHere(costs.lines[line]))
      .map(([line, counts]) => [costs.lines[line].line, trafficChips(line, counts)]),
  );
  const marked = [
    ...scene.findings,
    ...(causeOfFailure ? [] : [{ ...scene.failure, severity: "error", kind: "the test fails" }]),
  ];
  return html(
    "table.listing",
    highlighted(source.text).map((nodes, at) => {
      const isThisLine = (place) => place && isHere(place) && place.line === at + 1;
      const about = marked.filter(({ locations }) => locations.some(isThisLine));
      const mark = about.length === 0 ? "" : about.some(({ severity }) => severity === "error") ? "error" : "warning";
      const notes = about.filter(({ locations }) => isThisLine(locations[0])).map(findingNote);
      const mentions = about
        .filter(({ locations }) => !isThisLine(locations[0]))
        .map(({ kind, locations }) => html("span.chip", `see ${kind}, `, lineLink(locations[0])));
      return [
        html(
          mark ? `tr.${mark}` : "tr",
          { id: `line-${scene.sources.indexOf(source)}-${at + 1}` },
          html("td.number", { error: "✗ ", warning: "▲ " }[mark], at + 1),
          html("td.code", html("code", nodes)),
          html("td.traffic", mentions, traffic.get(at + 1)),
        ),
        notes.length > 0 && html("tr.notes", html("td"), html("td", { colspan: 2 }, notes)),
      ];
    }),
  );
}

function sourceView() {
  const [main, ...others] = scene.sources;
  return view(
    "source",
    "Your source",
    [
      "Each finding stands under its line.",
      costs?.traffic.length > 0 &&
        " The traffic is that of the optimised code, over all launches. A load or store is one warp's request to global " +
          "memory, which moves sectors of 32 bytes; fewer is faster.",
    ],
    html("h3", html("code", main.title)),
    listing(main),
    others.map((source) => html("details", html("summary", html("code", source.title)), listing(source))),
  );
}
