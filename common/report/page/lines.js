// The view that steps one warp through its lines.

const LANE_HEIGHT = 19; // As in view.css.
// On a narrow screen the code lies above the lanes, and must not push them out of sight.
const linesShown = () => (innerWidth > 1000 ? 15 : 7);

/** Turns this view to a thread's warp, and perhaps to a line. Set once the view exists. */
let showWarp = () => {};

function wiresDrawing(wires, chosen) {
  const y = (lane) => (lane + 0.5) * LANE_HEIGHT;
  const wire = ([from, to]) =>
    arrow(
      [
        [0, y(from)],
        [40, y(from)],
        [30, y(to)],
        [70, y(to)],
      ],
      { kind: to === chosen ? "chosen" : "other" },
    );
  return svg(
    "svg.arrows.wires",
    { "aria-hidden": true },
    wires.toSorted((a, b) => (a[1] === chosen) - (b[1] === chosen)).map(wire),
  );
}

class Stepper {
  constructor() {
    const button = (text, name, move) => {
      const node = html("button", { type: "button", "aria-label": name }, text);
      node.addEventListener("click", () => this.goTo(move()));
      return node;
    };
    this.toFault = button("✗ The finding", "Go to the finding", () => this.faults[0].at);
    this.back = button("◀ Back", "Back", () => this.at - 1);
    this.next = button("Next ▶", "Next", () => this.at + 1);
    this.slider = html("input", { type: "range", min: 0, "aria-label": "Step" });
    this.slider.addEventListener("input", () => this.goTo(Number(this.slider.value)));
    this.warps = html("select", { "aria-label": "Warp" });
    this.warps.addEventListener("change", () =>
      this.open(this.walk.launch, this.walk.block, this.warps.selectedIndex * WARP_SIZE),
    );
    this.parts = {
      title: html("span"),
      count: html("span.faint"),
      code: html("div"),
      details: detailsBox(),
      lanes: html("div"),
    };
    const { title, count, code, details, lanes } = this.parts;
    this.controls = html("div.controls", this.back, this.next, this.slider, count, this.toFault);
    this.body = html("div.stepper", html("div", code, details), lanes);
    this.absence = html("p");
    this.node = html("div", html("p", this.warps, " ", title), this.absence, this.controls, this.body);
  }

  open(launch, block, thread, line) {
    const warp = Math.floor(thread / WARP_SIZE);
    const size = product(launch.shape.block);
    const isSame = this.walk?.block === block && this.walk.warp === warp;
    if (isSame && line === undefined && this.lane === thread % WARP_SIZE) return;
    const steps = isSame ? this.walk.steps : lineStepsOf(launch, block, warp);
    const lanes = range(Math.min(WARP_SIZE, size - warp * WARP_SIZE));
    this.walk = { launch, block, warp, steps, lanes, isCutShort: block.lines[warp]?.is_cut_short };
    this.lane = thread % WARP_SIZE;
    refill(
      this.warps,
      range(Math.ceil(size / WARP_SIZE)).map((number) => html("option", `Warp ${number}`)),
    );
    this.warps.selectedIndex = warp;
    refill(
      this.parts.title,
      `of block ${placeIn(launch.shape.grid, block.index)}, in `,
      html("code", launch.kernel.slice(0, 60) + launch.shape.text),
    );
    this.absence.hidden = steps.length > 0;
    this.controls.hidden = this.body.hidden = steps.length === 0;
    if (steps.length === 0) return refill(this.absence, this.apology(launch));
    this.slider.max = steps.length - 1;
    this.faults = faultsIn(this.walk);
    this.toFault.hidden = this.faults.length === 0;
    const onLine = steps.findLastIndex((step) => step.line === line && hasLane(step.lanes, this.lane));
    this.goTo(
      [onLine, (this.faults.find(({ lane }) => lane === this.lane) ?? this.faults[0])?.at, isSame ? this.at : 0].find(
        (at) => at >= 0,
      ),
    );
  }

  /** For a warp whose lines were not kept. */
  apology(launch) {
    const block = blockOf(launch, launch.typical_thread);
    const thread = launch.typical_thread % product(launch.shape.block);
    const button = html(
      "button",
      { type: "button" },
      `Show warp ${Math.floor(thread / WARP_SIZE)} of block ${placeIn(launch.shape.grid, block?.index)}`,
    );
    button.addEventListener("click", () => {
      this.open(launch, block, thread);
      this.next.focus();
    });
    return ["The page had no room for this warp's lines. ", block && hasLines(block, thread) ? button : null];
  }

  goTo(at) {
    const { steps } = this.walk;
    this.at = Math.min(Math.max(at, 0), steps.length - 1);
    this.slider.value = this.at;
    // A button that is disabled would lose the keyboard's focus.
    this.back.setAttribute("aria-disabled", this.at === 0);
    this.next.setAttribute("aria-disabled", this.at === steps.length - 1);
    refill(this.parts.count, `step ${this.at + 1} of ${steps.length}`);
    const step = steps[this.at];
    const nextSteps = new Map(
      this.walk.lanes
        .filter((lane) => !hasLane(step.lanes, lane))
        .map((lane) => [lane, nextStepOf(this.walk, this.at, lane)]),
    );
    const effects = effectsOf(this.walk, this.at);
    refill(this.parts.code, this.excerpt(step, nextSteps));
    refill(this.parts.details, this.description(step, effects));
    const scrolled = this.parts.lanes.querySelector(".strip")?.scrollLeft ?? 0;
    refill(this.parts.lanes, this.variablesAndEffects(step, effects.columns, nextSteps));
    this.parts.lanes.querySelector(".strip").scrollLeft = scrolled;
  }

  /** The source around a step. A click on a line goes to the next time that it runs. */
  excerpt(step, nextSteps) {
    const place = accesses.lines[step.line];
    const source = sourceOf(place);
    if (!source) return html("p.faint", "The source of this line is not in the page.");
    source.highlighted ??= highlighted(source.text);
    const isOn = (other, line) =>
      other && accesses.lines[other.line].line === line && sourceOf(accesses.lines[other.line]) === source;
    // It scrolls only when it must, so that the eye can follow the mark.
    const count = linesShown();
    const staysInView =
      this.top?.source === source && place.line > this.top.line && place.line < this.top.line + count - 1;
    const lastTop = source.highlighted.length - count + 1;
    if (!staysInView) this.top = { source, line: Math.max(1, Math.min(place.line - Math.floor(count / 3), lastTop)) };
    const rows = source.highlighted.slice(this.top.line - 1, this.top.line - 1 + count).map((nodes, offset) => {
      const line = this.top.line + offset;
      const waiting = [...nextSteps.values()].filter((next) => isOn(next, line)).length;
      const times = this.walk.steps.flatMap((other, at) => (isOn(other, line) ? [at] : []));
      const row = html(
        `tr${line === place.line ? ".current" : ""}${times.length > 0 ? ".runs" : ""}`,
        html("td.number", line === place.line && "▶ ", line),
        html(
          "td.code",
          html("code", nodes),
          waiting > 0 && html("span.chip", `next for ${counted(waiting, "other lane")}`),
        ),
      );
      if (times.length > 0)
        row.addEventListener("click", () => this.goTo(times.find((at) => at > this.at) ?? times[0]));
      return row;
    });
    return html("table.listing", rows);
  }

  description(step, { columns, leftOut }) {
    const { launch, block, warp, steps, lanes, isCutShort } = this.walk;
    const count = lanesIn(step.lanes).length;
    const own = columns.filter(({ cells }) => cells.has(this.lane));
    const thread = threadName(launch.shape, threadId(launch, block, warp * WARP_SIZE + this.lane));
    const isLastKept = this.at === steps.length - 1 ? isCutShort : steps[this.at + 1].followsGap;
    return [
      html(
        "h3",
        capitalised(lineName(accesses.lines[step.line])),
        ", in ",
        html("code", step.scope.function.slice(0, 60)),
      ),
      html(
        "p",
        count === lanes.length && count > 1
          ? `All ${count} lanes run it`
          : `${count} of ${counted(lanes.length, "lane")} ${count === 1 ? "runs" : "run"} it`,
        step.turns.length > 0 && `, in ${turnsName(step.turns)}`,
        ".",
      ),
      this.faults.filter(({ at }) => at === this.at).map(({ finding }) => html("p.bad", `✗ ${finding.summary}`)),
      html(
        "p",
        html("b", `Lane ${this.lane}`),
        `, ${thread}`,
        !hasLane(step.lanes, this.lane) && ", does not run it",
        own.length > 0 ? ":" : ".",
      ),
      listed(
        own.map(({ title, cells }) => () => {
          const { text, isBad } = cells.get(this.lane);
          return html(isBad ? "div.bad" : "div", title, text[0] === "[" ? "" : " ", text);
        }),
        "thing",
      ),
      leftOut > 0 &&
        html("p.faint", `The table leaves out ${counted(leftOut, "more access", "more accesses")} of this line.`),
      step.accesses.some((access) => !isKept(this.walk, access)) &&
        html("p.faint", "This line also uses memory in ways that there was no room to keep."),
      step.followsGap
        ? html(
            "p.faint",
            "The lines before the finding were not kept. These values are from the moment that it was made.",
          )
        : null,
      isLastKept ? html("p.faint", "The warp goes on, but there was no room to keep what comes next.") : null,
    ];
  }

  variablesAndEffects(step, effects, nextSteps) {
    const { launch, lanes } = this.walk;
    const active = lanesIn(step.lanes);
    const variables = step.scope.variables.map((variable) =>
      valueColumn(variableName(launch, step.scope, variable), step.held.get(variable), active),
    );
    const { common, varying } = sortedByLikeness(variables);
    const whereabouts = (next) =>
      next ? `next: ${lineName(accesses.lines[next.line])}` : next === null ? "no more lines" : "elsewhere";
    const cellOf = ({ cells, wires }, lane) => {
      if (wires) return html("td.wiring", lane === 0 && wiresDrawing(wires, this.lane));
      const { text = "", isBad } = cells.get(lane) ?? {};
      return html(
        isBad ? "td.bad" : text.endsWith(UNSET) ? "td.warn" : "td",
        shortened(text) !== text && { title: text },
        shortened(text),
      );
    };
    const row = (lane) => {
      const node = html(
        `tr${lane === this.lane ? ".chosen" : ""}${nextSteps.has(lane) ? ".away" : ""}`,
        html("th", { scope: "row" }, lane),
        html("td.whereabouts", nextSteps.has(lane) && whereabouts(nextSteps.get(lane))),
        [...effects, ...varying].map((column) => cellOf(column, lane)),
      );
      node.addEventListener("click", () => {
        this.lane = lane;
        this.goTo(this.at);
      });
      return node;
    };
    const group = (title, columns) => columns.length > 0 && html("th.group", { colspan: columns.length }, title);
    return [
      html(
        "p.common",
        html(
          "span.faint",
          common.length > 0 ? "The same in each lane that runs it: " : "No variable is the same in each lane.",
        ),
        common.map((text) => [html("code.chip", text), " "]),
      ),
      html(
        "div.strip",
        html(
          "table.lanes",
          html(
            "thead",
            html(
              "tr",
              html("th"),
              html("th.whereabouts"),
              group("What the line does", effects),
              group("Variables as it starts", varying),
            ),
            html(
              "tr",
              html("th", "lane"),
              html("th.whereabouts"),
              [...effects, ...varying].map(({ title }) => html("th", title)),
            ),
          ),
          html("tbody", lanes.map(row)),
        ),
      ),
      step.scope.cut_short.length > 0 &&
        html("p.faint", `Shown only in part, or not at all: ${step.scope.cut_short.join(", ")}.`),
    ];
  }
}

function linesView() {
  if (!accesses?.launches.some(({ scopes }) => scopes.length > 0)) return null;
  const stepper = new Stepper();
  showWarp = (...choice) => stepper.open(...choice);
  return view(
    "lines",
    "One warp, line by line",
    "The lanes of a warp run each line together, unless a branch splits them. This is the warp of the thread that is " +
      "chosen in “Threads and elements”. Click a line to go to it, or a lane to read what it does.",
    stepper.node,
  );
}
