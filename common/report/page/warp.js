// One warp's access, laid over the sectors of global memory or the banks of shared memory.

const SECTOR_SIZE = 32;
const BANK_WIDTH = 4;

/**
 * Where a drawing's parts lie. Lanes follow each other `along` it, and their wires run `across`.
 * On a narrow screen it is turned, so that its text keeps its size.
 */
function planFor(width) {
  const isTurned = width < 900;
  const turned = (along, across) => (isTurned ? [across, along] : [along, across]);
  const plan = isTurned
    ? { pitch: 19, margin: 22, lanesEnd: 36, memoryStart: 100, depth: Math.min(width, 480) }
    : { pitch: 32, margin: 72, lanesEnd: 30, memoryStart: 130, depth: Infinity };
  const words = (selector, along, across, text) => {
    const [x, y] = turned(along, across);
    return svg(selector, { x, y: y + 4 }, text);
  };
  return {
    ...plan,
    isTurned,
    turned,
    words,
    laneAt: (lane) => plan.margin + (lane + 0.5) * plan.pitch,
    heading: (across, text) =>
      words(isTurned ? "text.faded" : "text.side", plan.margin - (isTurned ? 12 : 8), across, text),
    box: (selector, along, across, length, depth) => {
      const [[x, y], [width, height]] = [turned(along, across), turned(length, depth)];
      return svg(selector, { x, y, width, height });
    },
  };
}

const activeLanes = (request) => range(WARP_SIZE).filter((lane) => request.offsets[lane] >= 0);
const bytesUsed = (request) => new Set(activeLanes(request).map((lane) => request.offsets[lane])).size * request.size;
const fewestSectors = (request) => Math.ceil(bytesUsed(request) / SECTOR_SIZE);

/** What the access costs, as a multiple of the least that its bytes could. */
const wasteOf = (request) => (request.shared ? request.cost + 1 : request.cost / fewestSectors(request));
const isWasteful = (request) => wasteOf(request) >= 2;

/** Each layout gives its backdrop, how far across it ends, and for a lane: its box, its wire's end, and words. */
function sectorLayout(request, { pitch, margin, memoryStart, isTurned, box, words, heading }) {
  const sectorOf = (lane) => Math.floor(request.offsets[lane] / SECTOR_SIZE);
  const sectors = sortedSet(activeLanes(request).map(sectorOf));
  const gapsBefore = (at) => sectors.slice(1, at + 1).filter((sector, before) => sector > sectors[before] + 1).length;
  const gap = pitch / 4;
  const length = Math.min(8 * pitch, (WARP_SIZE * pitch - gap * gapsBefore(sectors.length)) / sectors.length);
  const pad = length > 60 ? 4 : 1;
  const start = (at) => margin + at * length + gap * gapsBefore(at);
  const firstElement = (sector) => Math.floor((sector * SECTOR_SIZE) / request.element_size);
  const every = isTurned ? 1 : Math.ceil((`${firstElement(sectors.at(-1))}`.length * 8 + 6) / length);
  const [depth, labels] = isTurned ? [60, memoryStart + 68] : [36, memoryStart + 48];
  const backdrop = [
    heading(memoryStart + depth / 2, "sectors"),
    heading(labels + (isTurned ? 26 : 0), "element"),
    sectors.map((sector, at) => [
      box("rect.sector", start(at) + pad, memoryStart, length - 2 * pad, depth),
      at % every === 0 && words("text.start", start(at) + pad + (isTurned ? 6 : 0), labels, firstElement(sector)),
    ]),
  ];
  const placeOf = (lane) => {
    const scale = (length - 4 * pad) / SECTOR_SIZE;
    const along = start(sectors.indexOf(sectorOf(lane))) + 2 * pad + (request.offsets[lane] % SECTOR_SIZE) * scale;
    return {
      mark: box("rect.used", along, memoryStart + 4, request.size * scale, depth - 8),
      wireEnd: along + (request.size * scale) / 2,
      where: `in sector ${sectorOf(lane)} of the array`,
    };
  };
  return { backdrop, placeOf, end: labels + (isTurned ? 90 : 14) };
}

function bankLayout(request, { pitch, memoryStart, depth, isTurned, laneAt, box, words, heading }) {
  // Wide accesses are served half or a quarter of a warp at a time.
  const wide = Math.max(1, request.size / BANK_WIDTH);
  const together = WARP_SIZE / wide;
  const places = new Map();
  let passes = 0;
  for (const part of range(wide)) {
    const queues = range(together).map(() => []);
    for (const lane of activeLanes(request).filter((lane) => Math.floor(lane / together) === part)) {
      const unit = Math.floor(request.offsets[lane] / (wide * BANK_WIDTH));
      const queue = queues[unit % together];
      const isFirst = !queue.includes(unit);
      if (isFirst) queue.push(unit);
      places.set(lane, { bank: (unit % together) * wide, pass: passes + queue.indexOf(unit), isFirst });
    }
    passes += Math.max(...queues.map((queue) => queue.length));
  }
  const first = memoryStart + 30;
  const step = isTurned ? Math.min(56, (depth - first - 16) / passes) : passes > 8 ? 13 : 24;
  const startOf = (pass) => first + pass * step;
  const every = isTurned ? Math.ceil(56 / step / 4) * (step < 56 ? 4 : 1) : passes > 8 ? 4 : 1;
  const backdrop = [
    heading(memoryStart + 12, isTurned ? "bank" : "banks"),
    range(WARP_SIZE).map((bank) => [
      box("rect.bank", laneAt(bank) - pitch / 2 + 1, memoryStart, pitch - 2, startOf(passes) - memoryStart + 2),
      words("text", laneAt(bank), memoryStart + 12, bank),
    ]),
    range(passes).map(
      (pass) =>
        ((pass + 1) % every === 0 || (pass === 0 && !isTurned)) &&
        heading(Math.min(startOf(pass + 0.5), depth - 26), `turn ${pass + 1}`),
    ),
  ];
  const placeOf = (lane) => {
    const { bank, pass, isFirst } = places.get(lane);
    const [along, length] = [laneAt(bank) - pitch / 2 + 3, wide * pitch - 6];
    const mark = [
      box("rect.used", along, startOf(pass), length, step - 1),
      step >= 13 && words("text.inside", along + length / 2, startOf(pass + 0.5) - 0.5, lane),
    ];
    return {
      mark: isFirst && mark,
      wireEnd: laneAt(bank),
      where: `in bank ${bank}, and is served in turn ${pass + 1}`,
    };
  };
  return { backdrop, placeOf, end: startOf(passes) + (isTurned ? 16 : 8) };
}

function requestVerdict(request) {
  const note = (text, why) =>
    html(
      `div.note.${isWasteful(request) ? "warn" : "good"}`,
      html("b", isWasteful(request) ? "▲ " : "✓ ", text),
      " ",
      why,
    );
  if (request.shared) {
    return note(
      request.cost === 0 ? "No bank conflict." : `${counted(request.cost, "bank conflict")}.`,
      `Shared memory has 32 banks, and each serves one 4-byte word in a turn. ${
        request.cost === 0
          ? "No two lanes want different words of one bank, so none has to wait."
          : "Lanes that want different words of the same bank have to queue, and the whole warp waits for the last."
      }`,
    );
  }
  const moved = request.cost * SECTOR_SIZE;
  return note(
    `${counted(request.cost, "sector")} moved: ${moved} bytes, of which the warp uses ${bytesUsed(request)}.`,
    `Global memory moves only in whole sectors of 32 bytes. ${
      request.cost === fewestSectors(request)
        ? "These bytes could not fit in fewer."
        : `Side by side, and starting on a sector's edge, these bytes would fit in ${fewestSectors(request)}.`
    }`,
  );
}

function requestPicture(request, plan) {
  const { pitch, margin, lanesEnd, memoryStart, laneAt, turned, box, words } = plan;
  const { backdrop, placeOf, end } = (request.shared ? bankLayout : sectorLayout)(request, plan);
  const middle = (lanesEnd + memoryStart) / 2;
  const laneInBlock = request.first_thread % product(request.shape.block);
  // Only the unoptimised build knows how an array was declared.
  const array = accesses?.launches
    .filter(({ kernel }) => kernel === request.kernel)
    .flatMap(({ arrays }) => arrays)
    .find(({ name, element_size }) => name === request.array && element_size === request.element_size) ?? {
    name: request.array,
  };
  const lanes = range(WARP_SIZE).map((lane) => {
    const place = request.offsets[lane] >= 0 && placeOf(lane);
    const node = svg(
      `g.lane${place ? "" : ".idle"}`,
      { role: "gridcell" },
      place && [
        svg("path.wire", {
          d: `M${turned(laneAt(lane), lanesEnd)} C${turned(laneAt(lane), middle)} ${turned(place.wireEnd, middle)} ${turned(place.wireEnd, memoryStart)}`,
        }),
        place.mark,
      ],
      box("rect.seat", laneAt(lane) - pitch / 2 + 1.5, 4, pitch - 3, lanesEnd - 4),
      words("text", laneAt(lane), lanesEnd / 2 + 2, lane),
    );
    return { lane, place, node };
  });
  const name = ({ lane, place }) =>
    !place
      ? `Lane ${lane} takes no part.`
      : `Lane ${lane}, ${threadName(request.shape, request.first_thread + lane)}, ${request.writes ? "writes" : "reads"} ` +
        `${elementName(array, Math.floor(request.offsets[lane] / request.element_size))} ${place.where}.`;
  const details = detailsBox();
  let pinned = lanes[activeLanes(request)[1] ?? activeLanes(request)[0]];
  const show = (item) => {
    for (const { node } of lanes) node.classList.toggle("lit", node === item.node);
    refill(details, name(item));
  };
  const [width, height] = turned(margin + WARP_SIZE * pitch + 4, end);
  const drawing = svg(
    "svg.warp",
    { viewBox: `0 0 ${width} ${height}`, width, role: "grid", "aria-label": "Lanes" },
    plan.heading(lanesEnd / 2 + 2, "lanes"),
    backdrop,
    svg(
      "g",
      { role: "row" },
      lanes.map(({ node }) => node),
    ),
  );
  explorable(drawing, [lanes], {
    name,
    preview: (item) => show(item ?? pinned),
    pin: (item) => {
      pinned = item;
      show(pinned);
    },
  });
  show(pinned);
  pinned.becomeStop();
  const block = placeIn(request.shape.grid, Math.floor(request.first_thread / product(request.shape.block)));
  return [
    html("p", quotedLine(costs.lines[request.line])),
    requestVerdict(request),
    drawing,
    html(
      "p.legend",
      request.shared
        ? html("span", html("i.written"), "a word, with the first lane that wants it")
        : [
            html("span", html("i.written"), "bytes that a lane uses"),
            html("span", html("i.untouched"), "bytes moved for nothing"),
          ],
    ),
    details,
    html(
      "p.faint",
      `This is warp ${laneInBlock / WARP_SIZE} of block ${block}. No other of the ` +
        `${counted(request.requests, "request")} here cost more; together they came to ` +
        `${counted(request.total_cost, request.shared ? "conflict" : "sector")}.`,
    ),
  ];
}

/** Turns the warp view to a request. Set once that view exists. */
let showRequest = null;

function warpView() {
  const requests = (costs?.requests ?? []).toSorted((a, b) => costs.lines[a.line].line - costs.lines[b.line].line);
  if (requests.length === 0) return null;
  const stage = html("div");
  const caption = (request) => [
    isWasteful(request) && html("b.warn", "▲ "),
    `${lineName(costs.lines[request.line])} ${request.writes ? "writes" : "reads"} `,
    html("code", request.array),
  ];
  let shown = requests.reduce((worst, request) => (wasteOf(request) > wasteOf(worst) ? request : worst));
  const [buttons, press] = chooser("Accesses", requests.map(caption), (at) => {
    shown = requests[at];
    refill(stage, requestPicture(shown, planFor(stage.clientWidth)));
  });
  showRequest = (request) => press(requests.indexOf(request));
  fitted(stage, () => showRequest(shown));
  return view(
    "warp",
    "One warp's access to memory",
    "A warp is 32 threads, its lanes, that go to memory together. Where their addresses fall decides what that costs. " +
      "This is about speed, and never changes a result.",
    buttons,
    stage,
  );
}
