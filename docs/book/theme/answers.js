// Reopens the answers that were open when the reader left this page. Otherwise the page would be
// shorter after Back, and the browser would return to the wrong place in it.
(() => {
  const answers = [...document.querySelectorAll("details.answer")];
  for (const [number, answer] of answers.entries()) {
    answer.open = history.state?.openAnswers?.[number] ?? false;
    answer.addEventListener("toggle", () => {
      history.replaceState({ ...history.state, openAnswers: answers.map(({ open }) => open) }, "");
    });
  }
})();
