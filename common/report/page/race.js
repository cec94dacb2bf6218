// A race, as the two threads' steps side by side.

/** What each order of the two steps leads to. */
function outcomesOf(launch, racers) {
  const clashes = racers.map((racer) => racer.steps[racer.clash]);
  const element = elementName(launch.arrays[clashes[0].site.array], clashes[0].element);
  const doesBoth = (racer) =>
    [Act.read, Act.write].every((act) =>
      racer.steps.some((step) => step.site.act === act && isSameElement(step, clashes[0])),
    );
  if (racers.every(doesBoth)) {
    return [
      ["If one finishes before the other starts", "both changes count."],
      [`If both read ${element} before either writes`, "one change overwrites the other, and is lost."],
    ];
  }
  const names = ["A", "B"];
  const reader = clashes.findIndex((step) => step.site.act === Act.read);
  return names.map((name, side) => [
    `If ${name} gets there first`,
    reader < 0
      ? `${element} ends up with what ${names[1 - side]} wrote.`
      : reader === side
        ? `${name} reads ${element} as it was before ${names[1 - side]}'s write.`
        : `${names[reader]} reads what ${name} wrote.`,
  ]);
}

const isSameElement = (a, b) => a.site.array === b.site.array && a.element === b.element;

function raceTable(launch, racers) {
  const size = product(launch.shape.block);
  const inOneBlock = Math.floor(racers[0].thread / size) === Math.floor(racers[1].thread / size);
  const target = racers[0].steps[racers[0].clash];
  const stepCell = (step) =>
    !step
      ? html("td")
      : html(
          `td.step${isSameElement(step, target) ? ".contested" : ""}`,
          html("div", stepText(launch, { site: step.site, first: step.element })),
          quotedLine(accesses.lines[step.site.line]),
        );
  const row = (selector, cellOf, between = "") =>
    html(selector, cellOf(racers[0], 0), html("td.between", between), cellOf(racers[1], 1));
  const stepsAt = (offset) => row("tr", (racer) => stepCell(racer.steps[racer.clash + offset]));
  const leftOut = (field) =>
    racers.some((racer) => racer[field] > 0) &&
    row("tr", (racer) => html("td.faint", racer[field] > 0 && `⋮ ${counted(racer[field], "more step")}`));
  const bar = (line, otherwise) =>
    racers[0].complete &&
    html(
      "tr",
      html(
        "td.bar",
        { colspan: 3 },
        line ? ["Both wait for each other at ", quotedLine(accesses.lines[line])] : otherwise,
      ),
    );
  const before = Math.max(...racers.map((racer) => racer.clash));
  const after = Math.max(...racers.map((racer) => racer.steps.length - racer.clash - 1));
  return html(
    "table.race",
    row("tr", (racer, side) => html("th", `${"AB"[side]}: ${threadName(launch.shape, racer.thread)}`)),
    bar(
      racers[0].barrier_before,
      inOneBlock ? "The kernel starts" : "The kernel starts. Their blocks may run in any order, or at once",
    ),
    leftOut("steps_before"),
    range(before, -before).map(stepsAt),
    row("tr.clash", (racer) => stepCell(racer.steps[racer.clash]), ["⇄", html("div", "which is first?")]),
    range(after, 1).map(stepsAt),
    leftOut("steps_after"),
    bar(racers[0].barrier_after, "No later barrier holds both"),
  );
}

function raceView() {
  const races = (accesses?.launches ?? [])
    .flatMap((launch) => launch.races.map((race) => ({ launch, ...race, finding: findingFor(race.finding) })))
    .filter((race) => race.finding)
    .sort((a, b) => (b.finding.severity === "error") - (a.finding.severity === "error"));
  if (races.length === 0) return null;
  const stage = html("div");
  const caption = ({ launch, racers: [racer] }, at) => {
    const { site, element } = racer.steps[racer.clash];
    return [
      `${at + 1}. `,
      html("code", elementName(launch.arrays[site.array], element)),
      ` in ${launch.kernel.slice(0, 60)}`,
    ];
  };
  const [buttons, press] = chooser("Races", races.map(caption), (at) => {
    const { launch, racers, finding } = races[at];
    const outcomes =
      finding.severity === "error"
        ? outcomesOf(launch, racers)
        : [["Both stored the same value", "so here the order made no difference. With different values it would."]];
    refill(
      stage,
      raceTable(launch, racers),
      !racers[0].complete && html("p.faint", "This launch is too long for their other steps to have been kept."),
      html(
        "div.outcomes",
        outcomes.map(([cause, effect]) => html("p", html("b", cause), ", ", effect)),
      ),
    );
  });
  press(0);
  return view(
    "race",
    "A race, step by step",
    "Each thread takes its own steps in order, from the top down. Nothing keeps the two columns level: either thread " +
      "can be far ahead. The boxed steps use the same element.",
    races.length > 1 && buttons,
    stage,
  );
}
