// The changes that a page needs for the book. The files themselves stay plain Markdown, which also
// reads well in an editor and in watch mode.
import { BookError } from "./files.mjs";

// Links are not looked for inside the other kinds of piece.
const piece = new RegExp(
  [
    /^ *(?<fence>`{3,})(?<language>[^`\n]*)\n[\s\S]*?^ *\k<fence> *$/,
    /<!--[\s\S]*?-->/,
    /(?<label>\[(?:[^[\]`]|`[^`]*`|\[[^\]`]*\])*\])\((?<target>[^)\s]+)/,
    /(?<ticks>`+)(?<code>[^`][\s\S]*?)\k<ticks>/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "gm",
);

/** Gives each link the target `hrefOf(target)`, and links each name in code that `names` maps to a page. */
export function withLinks(text, hrefOf, names) {
  return text.replace(piece, (whole, ...rest) => {
    const { language, label, target, code } = rest.at(-1);
    if (language === "cpp") return whole.replace("cpp", "cuda");
    if (target) return `${label}(${hrefOf(target)}`;
    const offset = rest.at(-3);
    const isInHeading = text[text.lastIndexOf("\n", offset) + 1] === "#";
    const href = names.get(code?.split("(")[0]);
    return href && !isInHeading ? `[${whole}](${href})` : whole;
  });
}

/** Gives the class "message" to each failure message that a lesson quotes. */
export const markMessages = (text) => text.replace(/^<!-- wrong answer.*\n(?:<!--.*\n)*```text$/gm, "$&,message");

/** Cuts Markdown into what comes before its numbered list, the items, and what comes after. */
function numberedList(text) {
  const [before, ...items] = text.split(/^(?=\d+\. )/m);
  const [last = "", ...after] = (items.pop() ?? "").split(/\n\n(?=\S)/);
  return { before, items: last ? [...items, last] : items, after: after.join("\n\n") };
}

/** Moves each item under a lesson's "Answers" to below its question, and folds it. */
export function foldAnswers(text, file) {
  return text.replace(/(^## Questions\n[\s\S]*?)^#+ Answers\n([\s\S]*?)(?=^## |$(?![\s\S]))/m, (_, asked, given) => {
    const questions = numberedList(asked);
    const answers = numberedList(given);
    if (questions.items.length !== answers.items.length) {
      throw new BookError(`${file}: it has ${questions.items.length} questions, but ${answers.items.length} answers.`);
    }
    const pairs = questions.items.map((question, number) => {
      const [, marker, answer] = answers.items[number].match(/^(\d+\. )([\s\S]*)/);
      const lines = ['<details class="answer"><summary>Answer</summary>', answer.trimEnd(), "</details>"];
      return [question.trimEnd(), ...lines.map((line) => " ".repeat(marker.length) + line)].join("\n\n");
    });
    return [questions.before, answers.before, ...pairs, questions.after, answers.after, ""].join("\n\n");
  });
}
