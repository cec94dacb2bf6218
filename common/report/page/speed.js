// What limits each kernel, and its place on the roofline.

function rooflineChart(kernel, room) {
  const [width, height, left, bottom, top] = [Math.min(560, room), 260, 84, 44, 16];
  const { peak_flops: peak, peak_bytes: bandwidth, flops, flops_per_byte: intensity } = kernel.roofline;
  const ridge = peak / bandwidth;
  const decades = (low, high) => {
    const first = Math.floor(Math.log10(low));
    return Array.from({ length: Math.ceil(Math.log10(high)) - first + 1 }, (_, at) => 10 ** (first + at));
  };
  const columns = decades(Math.min(intensity, ridge / 100), Math.max(intensity, ridge * 10));
  const rows = decades(Math.min(flops, bandwidth * columns[0]), 2 * peak);
  const share = (value, ticks) => Math.log10(value / ticks[0]) / (ticks.length - 1);
  const x = (value) => left + share(value, columns) * (width - left - 24);
  const y = (value) => height - bottom - share(value, rows) * (height - bottom - top);
  const rate = (value) => {
    const group = Math.max(Math.floor(Math.log10(value) / 3 + 1e-9), 0);
    return `${Number((value / 1000 ** group).toPrecision(3))} ${["", "k", "M", "G", "T", "P"][group]}`;
  };
  const roof = Math.min(peak, bandwidth * intensity);
  const text = (words, at, anchor) => svg("text", { x: at[0], y: at[1], "text-anchor": anchor }, words);
  return svg(
    "svg.roofline",
    { viewBox: `0 0 ${width} ${height}`, role: "img", "aria-label": `Roofline: ${kernel.roofline_text}` },
    columns.map((value) => [
      svg("path.rule", { d: `M${x(value)},${top} V${height - bottom}` }),
      text(Number(value.toPrecision(1)), [x(value), height - bottom + 16], "middle"),
    ]),
    rows.map((value) => [
      svg("path.rule", { d: `M${left},${y(value)} H${x(columns.at(-1))}` }),
      text(`${rate(value)}FLOP/s`, [left - 6, y(value) + 4], "end"),
    ]),
    text("flops for each byte of DRAM", [(left + width) / 2, height - 6], "middle"),
    svg("path.roof", {
      d: `M${x(columns[0])},${y(bandwidth * columns[0])} L${x(ridge)},${y(peak)} H${x(columns.at(-1))}`,
    }),
    text(`${kernel.roofline.arithmetic}: ${rate(peak)}FLOP/s`, [x(columns.at(-1)) - 4, y(peak) - 5], "end"),
    text(`DRAM: ${rate(bandwidth)}B/s`, [x(ridge / 10) - 10, y(peak / 10) - 4], width < 500 ? "middle" : "end"),
    svg("path.gap", { d: `M${x(intensity)},${y(flops)} V${y(roof)}` }),
    svg("circle", { cx: x(intensity), cy: y(flops), r: 6 }),
  );
}

function partBars(parts) {
  const most = Math.max(...parts.map(({ milliseconds }) => milliseconds));
  return html(
    "table.parts",
    html("caption.faint", "The estimated time of each part, if it were all that counts"),
    parts
      .filter(({ milliseconds }) => milliseconds > most / 100)
      .map(({ name, milliseconds, text }) =>
        html(
          milliseconds === most ? "tr.busiest" : "tr",
          html("th", { scope: "row" }, name),
          html("td", text),
          html("td", html("i", { style: `width: ${(100 * milliseconds) / most}%` })),
        ),
      ),
  );
}

function speedView() {
  const { kernels, card } = scene.speed;
  if (kernels.length === 0) return null;
  const panel = html("div");
  let shown = 0;
  const show = (at) => {
    shown = at;
    const kernel = kernels[at];
    refill(
      panel,
      html("h3", html("code", kernel.launch), `: an estimated ${kernel.time}`),
      html("p", html("b", `Limited by ${kernel.limiter}. `), kernel.sentence),
      kernel.line.line !== 0 && quotedLine(kernel.line),
      html("p.faint", `Occupancy is ${kernel.occupancy}. The grid has ${kernel.grid}.`),
      html(
        "div.speed",
        partBars(kernel.parts),
        html(
          "div",
          kernel.roofline.flops > 0 && rooflineChart(kernel, panel.clientWidth),
          html("p.faint", `Roofline: ${kernel.roofline_text}.`),
        ),
      ),
    );
  };
  const [buttons, press] = chooser(
    "Kernel",
    kernels.map(({ launch }) => launch),
    show,
  );
  fitted(panel, () => press(shown));
  return view("speed", "What limits its speed", card, kernels.length > 1 && buttons, panel);
}
