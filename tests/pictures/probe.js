// Runs before a page's own script. It gives a test the user's actions, and collects what goes wrong.
const troubles = [];
addEventListener("error", (event) => troubles.push(event.message));
addEventListener("securitypolicyviolation", (event) => troubles.push(`blocked ${event.blockedURI}`));

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const textOf = (selector) => $(selector).innerText.replace(/\s+/g, " ").trim();
const textsOf = (selector) => $$(selector).map((node) => node.innerText.replace(/\s+/g, " ").trim());
const cellsOf = (label, mark = "") => $$(`[aria-label="${label}"] [role=gridcell]${mark}`);
const hover = (node) => node.dispatchEvent(new MouseEvent("mouseover", { bubbles: true }));
const leave = (node) => node.closest("[role=grid]").dispatchEvent(new MouseEvent("mouseleave"));
const pressKey = (key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
const clickOn = (selector, text) =>
  $$(selector)
    .find((node) => node.textContent.includes(text))
    .click();

// A window without the desktop's focus moves its own, but announces nothing.
function focusOn(node) {
  node.focus();
  if (!document.hasFocus()) document.activeElement.dispatchEvent(new FocusEvent("focusin", { bubbles: true }));
}

const tap = (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true }));
const rectOf = (node) => node.getBoundingClientRect();

function resizeTo(width) {
  frameElement.width = width;
  if (innerWidth !== width) troubles.push(`the window is ${innerWidth} wide`);
  dispatchEvent(new Event("resize"));
  if (document.documentElement.scrollWidth > document.documentElement.clientWidth)
    troubles.push("the page scrolls sideways");
}

function swipe(strip, left) {
  strip.scrollLeft = left;
  strip.dispatchEvent(new Event("scroll"));
}

/** How many of some nodes are cut off by the side of the screen, or of a part that scrolls. */
const countCut = (nodes) =>
  nodes.filter((node) => {
    const [inner, outer] = [node, node.closest(".strip") ?? document.body].map(rectOf);
    return inner.left < outer.left - 1 || inner.right > outer.right + 1;
  }).length;

/** Points along an arrow, on the screen. */
function pointsOf(shaft) {
  const length = shaft.getTotalLength();
  return Array.from({ length: 101 }, (_, at) =>
    shaft.getPointAtLength((length * at) / 100).matrixTransform(shaft.getScreenCTM()),
  );
}

function isOver({ x, y }, node, slack = 0) {
  const { left, right, top, bottom } = rectOf(node);
  return x > left - slack && x < right + slack && y > top - slack && y < bottom + slack;
}

/** For each arrow, which of some nodes it starts and ends on. */
const endsOf = (shafts, nodes) =>
  $$(shafts)
    .map(pointsOf)
    .map((points) => [points[0], points[100]].map((end) => nodes.findIndex((node) => isOver(end, node, 2))));

/** How many arrows run through any of some nodes. */
const countCrossing = (shafts, nodes) =>
  $$(shafts).filter((shaft) => pointsOf(shaft).some((point) => $$(nodes).some((node) => isOver(point, node, -2))))
    .length;

/** Runs a test's steps, and leaves what they saw in the document around the page. */
function report(steps) {
  addEventListener("load", () => {
    const seen = {};
    try {
      steps(seen);
    } catch (error) {
      troubles.push(`${error}`);
    }
    troubles.push(...performance.getEntriesByType("resource").map(({ name }) => `fetched ${name}`));
    const result = Object.assign(document.createElement("script"), { type: "application/json", id: "seen" });
    result.textContent = JSON.stringify({ ...seen, troubles }).replaceAll("<", "\\u003c");
    parent.document.documentElement.append(result);
  });
}
