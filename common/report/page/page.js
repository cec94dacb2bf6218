// Puts the page together: the verdict, and then the views, led by the one that best explains it.

function outputView() {
  return scene.output === ""
    ? null
    : view(
        "output",
        "What it printed",
        scene.output_is_cut ? "Only the start of its output is shown." : "On the simulator.",
        html("pre", scene.output),
      );
}

function verdictNote() {
  const [style, mark] = { passed: ["good", "✓"], failed: ["bad", "✗"], unsure: ["warn", "?"] }[scene.state];
  const [place] = scene.failure.locations;
  return html(
    `div.note.${style}`,
    html("b", `${mark} ${scene.verdict}`),
    scene.test && html("div", "Test: ", scene.test, scene.call && [". Call: ", html("code", scene.call)]),
    html("div.lines", scene.failure.message),
    place && quotedLine(place),
  );
}

function leadingView() {
  const cause = causeOfFailure?.kind;
  if (["shared-race", "global-race", "early-refill"].includes(cause)) return "race";
  if (["stream-race", "missing-edge", "missing-sync"].includes(cause)) return "streams";
  if (cause === "shuffle-mask") return "lines";
  // A mistake of host code has no thread to show.
  if (cause && !accesses?.launches.some((launch) => faultsOf(launch)[0]?.finding.is_cause)) return "source";
  if (cause || scene.judgements.some(({ wrong }) => wrong.length > 0)) return "threads";
  if (scene.counts_traffic && costs?.requests.some(isWasteful)) return "warp";
  return accesses?.ordering.stream_names.length > 1 ? "streams" : "threads";
}

function drawPage() {
  const views = [
    threadsView(),
    linesView(),
    raceView(),
    sourceView(),
    warpView(),
    speedView(),
    streamsView(),
    outputView(),
  ].filter(Boolean);
  views.sort((a, b) => (b.id === leadingView()) - (a.id === leadingView()));
  const links = views.map((node) => html("a", { href: `#${node.id}` }, node.querySelector("h2").textContent));
  document.querySelector("header").append(verdictNote(), html("nav", links));
  if (!accesses?.launch_count) {
    views.unshift(
      html(
        "p.faint",
        accesses
          ? "No kernel ran, so there are no threads to draw."
          : "Nothing was recorded, so there are no threads to draw.",
      ),
    );
  }
  document.querySelector("main").append(...views);
  fitAll();
  addEventListener("resize", fitAll);
}

drawPage();
