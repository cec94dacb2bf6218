// One warp's access, laid over the sectors of global memory or the banks of shared memory.

const SECTOR_SIZE = 32;
const BANK_WIDTH = 4;
const PITCH = 32; // Of lanes and banks, in the drawing's units.
const MARGIN = 72;
const LANES_BOTTOM = 30;
const MEMORY_TOP = 130;

const activeLanes = (request) => range(WARP_SIZE).filter((lane) => request.offsets[lane] >= 0);
const bytesUsed = (request) => new Set(activeLanes(request).map((lane) => request.offsets[lane])).size * request.size;
const fewestSectors = (request) => Math.ceil(bytesUsed(request) / SECTOR_SIZE);

/** What the access costs, as a multiple of the least that its bytes could. */
const wasteOf = (request) => (request.shared ? request.cost + 1 : request.cost / fewestSectors(request));
const isWasteful = (request) => wasteOf(request) >= 2;
const laneX = (lane) => MARGIN + (lane + 0.5) * PITCH;
const box = (selector, x, y, width, height) => svg(selector, { x, y, width, height });
const words = (selector, x, y, text) => svg(selector, { x, y }, text);

/** Each layout gives its backdrop, its height, and for a lane: its box, its wire's end, and words. */
function sectorLayout(request) {
  const sectorOf = (lane) => Math.floor(request.offsets[lane] / SECTOR_SIZE);
  const sectors = sortedSet(activeLanes(request).map(sectorOf));
  const gapsBefore = (at) => sectors.slice(1, at + 1).filter((sector, before) => sector > sectors[before] + 1).length;
  const gap = 8;
  const width = Math.min(8 * PITCH, (WARP_SIZE * PITCH - gap * gapsBefore(sectors.length)) / sectors.length);
  const pad = width > 60 ? 4 : 1;
  const left = (at) => MARGIN + at * width + gap * gapsBefore(at);
  const firstElement = (sector) => Math.floor((sector * SECTOR_SIZE) / request.element_size);
  const every = Math.ceil((`${firstElement(sectors.at(-1))}`.length * 8 + 6) / width);
  const backdrop = [
    words("text.side", MARGIN - 8, MEMORY_TOP + 22, "sectors"),
    words("text.side", MARGIN - 8, MEMORY_TOP + 52, "element"),
    sectors.map((sector, at) => [
      box("rect.sector", left(at) + pad, MEMORY_TOP, width - 2 * pad, 36),
      at % every === 0 && words("text.start", left(at) + pad, MEMORY_TOP + 52, firstElement(sector)),
    ]),
  ];
  const placeOf = (lane) => {
    const scale = (width - 4 * pad) / SECTOR_SIZE;
    const x = left(sectors.indexOf(sectorOf(lane))) + 2 * pad + (request.offsets[lane] % SECTOR_SIZE) * scale;
    return {
      mark: box("rect.used", x, MEMORY_TOP + 4, request.size * scale, 28),
      wireEnd: x + (request.size * scale) / 2,
      where: `in sector ${sectorOf(lane)} of the array`,
    };
  };
  return { backdrop, placeOf, height: MEMORY_TOP + 62 };
}

function bankLayout(request) {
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
  const rowHeight = passes > 8 ? 13 : 24;
  const top = (pass) => MEMORY_TOP + 26 + pass * rowHeight;
  const backdrop = [
    words("text.side", MARGIN - 8, MEMORY_TOP + 16, "banks"),
    range(WARP_SIZE).map((bank) => [
      box("rect.bank", laneX(bank) - 15, MEMORY_TOP, 30, top(passes) - MEMORY_TOP + 2),
      words("text", laneX(bank), MEMORY_TOP + 16, bank),
    ]),
    range(passes).map(
      (pass) =>
        (passes <= 8 || pass % 4 === 3 || pass === 0) &&
        words("text.side", MARGIN - 8, top(pass) + rowHeight / 2 + 4, `turn ${pass + 1}`),
    ),
  ];
  const placeOf = (lane) => {
    const { bank, pass, isFirst } = places.get(lane);
    const x = laneX(bank) - 13;
    const mark = [
      box("rect.used", x, top(pass), wide * PITCH - 6, rowHeight - 1),
      words("text.inside", x + (wide * PITCH - 6) / 2, top(pass) + rowHeight / 2 + 3, lane),
    ];
    return { mark: isFirst && mark, wireEnd: laneX(bank), where: `in bank ${bank}, and is served in turn ${pass + 1}` };
  };
  return { backdrop, placeOf, height: top(passes) + 8 };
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

function requestPicture(request) {
  const { backdrop, placeOf, height } = (request.shared ? bankLayout : sectorLayout)(request);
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
          d: `M${laneX(lane)},${LANES_BOTTOM} C${laneX(lane)},80 ${place.wireEnd},80 ${place.wireEnd},${MEMORY_TOP}`,
        }),
        place.mark,
      ],
      box("rect.seat", laneX(lane) - 14, 4, 28, LANES_BOTTOM - 4),
      words("text", laneX(lane), 21, lane),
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
  const drawing = svg(
    "svg.warp",
    { viewBox: `0 0 ${MARGIN + WARP_SIZE * PITCH + 4} ${height}`, role: "grid", "aria-label": "Lanes" },
    words("text.side", MARGIN - 8, 21, "lanes"),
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
  const [buttons, press] = chooser("Accesses", requests.map(caption), (at) =>
    refill(stage, requestPicture(requests[at])),
  );
  showRequest = (request) => press(requests.indexOf(request));
  showRequest(requests.reduce((worst, request) => (wasteOf(request) > wasteOf(worst) ? request : worst)));
  return view(
    "warp",
    "One warp's access to memory",
    "A warp is 32 threads, its lanes, that go to memory together. Where their addresses fall decides what that costs. " +
      "This is about speed, and never changes a result.",
    buttons,
    stage,
  );
}
