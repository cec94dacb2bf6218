// A race, as the two threads' steps side by side.

const clashOf = (racer) => racer.steps[racer.clash];
const isSameElement = (a, b) => a.site.array === b.site.array && a.element === b.element;
const isSameTurn = (a, b) => JSON.stringify(a.turns) === JSON.stringify(b.turns);
const isSameLine = (a, b) => a.site.line === b.site.line && isSameTurn(a, b);
const isSamePlace = (a, b) => isSameLine(a, b) && a.site.act === b.site.act && a.site.array === b.site.array;
const inOneBlock = (launch, [a, b]) =>
  Math.floor(a.thread / product(launch.shape.block)) === Math.floor(b.thread / product(launch.shape.block));

/** Whether each of the two reads the element and also writes it. */
const bothUpdate = (racers) =>
  racers.every((racer) =>
    [Act.read, Act.write].every((act) =>
      racer.steps.some((step) => step.site.act === act && isSameElement(step, clashOf(racer))),
    ),
  );

/** What each order of the two steps leads to. */
function outcomesOf(launch, racers) {
  const clashes = racers.map(clashOf);
  const element = elementName(launch.arrays[clashes[0].site.array], clashes[0].element);
  if (bothUpdate(racers)) {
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

/** Whether one step comes before another in the code, as a single thread would run it. */
function isEarlier(a, b) {
  const keyOf = ({ turns, site }) => [
    ...turns.flatMap(([line, number]) => [accesses.lines[line].line, number]),
    accesses.lines[site.line].line,
    Math.sign(site.act),
  ];
  const [own, other] = [a, b].map(keyOf);
  const at = own.findIndex((part, at) => part !== other[at]);
  return at < 0 || own[at] < other[at];
}

/** Pairs of steps in the order of the code. Two steps share a row if they are at the same place in it. */
function rowsOf(racers) {
  const [left, right] = racers.map((racer) => [...racer.steps]);
  const rows = [];
  while (left.length + right.length > 0) {
    const comesUp = (steps, step) => steps.some((later) => isSamePlace(later, step));
    const [a, b] = [left[0], right[0]];
    if (a && b && isSamePlace(a, b)) rows.push([left.shift(), right.shift()]);
    else if (a && (!b || comesUp(left, b) || (!comesUp(right, a) && isEarlier(a, b))))
      rows.push([left.shift(), undefined]);
    else rows.push([undefined, right.shift()]);
  }
  return rows;
}

/** What is missing between the two steps. `first` is the one that comes earlier in the code. */
function whatIsMissing(launch, racers, [first, second], inOneRow) {
  if (!inOneBlock(launch, racers)) {
    return ["They are in different blocks, so __syncthreads() cannot help.", "It holds only the threads of one block."];
  }
  if (!racers[0].complete) return ["No barrier lies between these two steps.", ""];
  if (inOneRow || (bothUpdate(racers) && isSameLine(first, second))) {
    return [
      "No barrier can help.",
      `Both threads are on the same line, and ${bothUpdate(racers) ? "each reads the element and writes it back" : "use the same element"}.`,
    ];
  }
  const inOneLoop = [first, second].every(
    ({ turns }) => turns.length === 1 && turns[0][1] > 0 && turns[0][0] === first.turns[0][0],
  );
  const name = ({ site, turns }) => {
    const step = `the ${["read", "write", "atomic update"][site.act]} on ${lineName(accesses.lines[site.line])}`;
    if (isSameTurn(first, second) || turns.length === 0) return step;
    return `${step} (${inOneLoop ? `turn ${turns[0][1]}` : turnsName(turns)})`;
  };
  return ["A barrier is missing.", `Nothing makes the threads wait between ${name(first)} and ${name(second)}.`];
}

function raceTable(launch, racers, isError) {
  const clashes = racers.map(clashOf);
  const across = (selector, ...content) => html("tr", html(`td.${selector}`, { colspan: 2 }, content));
  const stepCell = (step) =>
    !step
      ? html("td")
      : html(
          `td.step${clashes.includes(step) ? ".clash" : isSameElement(step, clashes[0]) ? ".contested" : ""}`,
          html(
            "div",
            stepText(launch, {
              site: step.site,
              first: step.element,
              value: listOf(launch, step.values)?.(step.position),
            }),
          ),
          quotedLine(accesses.lines[step.site.line]),
        );
  const leftOut = (field) =>
    racers.some((racer) => racer[field] > 0) &&
    html(
      "tr",
      racers.map((racer) => html("td.faint", racer[field] > 0 && `⋮ ${counted(racer[field], "more step")}`)),
    );
  const bar = (line, otherwise) =>
    racers[0].complete &&
    across("bar", line ? ["Both wait for each other at ", quotedLine(accesses.lines[line])] : otherwise);

  const rows = rowsOf(racers);
  const places = clashes.map((clash) => rows.findIndex((row) => row.includes(clash)));
  const inOrder = places[0] <= places[1] ? clashes : clashes.toReversed();
  const [verdict, reason] = whatIsMissing(launch, racers, inOrder, places[0] === places[1]);
  const turnsAt = (at) => rows[at]?.find(Boolean) ?? { turns: [] };
  return html(
    "table.race",
    html(
      "tr",
      racers.map((racer, side) => html("th", `${"AB"[side]}: ${threadName(launch.shape, racer.thread)}`)),
    ),
    bar(
      racers[0].barrier_before,
      inOneBlock(launch, racers)
        ? "The kernel starts"
        : "The kernel starts. Their blocks may run in any order, or at once",
    ),
    leftOut("steps_before"),
    rows.map((row, at) => [
      !isSameTurn(turnsAt(at), turnsAt(at - 1)) &&
        across(
          "turn",
          turnsAt(at).turns.length > 0 ? `↻ ${capitalised(turnsName(turnsAt(at).turns))}` : "After the loop",
        ),
      html("tr", row.map(stepCell)),
      isError && at === Math.min(...places) && across("gap", html("b", `⇄ ${verdict}`), " ", reason),
    ]),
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
    const { site, element } = clashOf(racer);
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
      raceTable(launch, racers, finding.severity === "error"),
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
      "can be far ahead. The boxed steps use the same element. Values are those of the order that this run took.",
    races.length > 1 && buttons,
    stage,
  );
}
