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

/** Runs a test's steps, and leaves what they saw in place of the page. */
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
    document.documentElement.replaceChildren(result);
  });
}
