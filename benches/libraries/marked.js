// Renders the pages of a documentation site from GitHub-flavoured Markdown.
import { marked } from "marked";
import { absorb, printDigest } from "./support/digest.js";
import { below, chance, pick, sentence, times, word, words } from "./support/random.js";

const SPANS = [
  () => `**${words(2)}**`,
  () => `_${words(3)}_`,
  () => `~~${word()}~~`,
  () => `\`${word()}<T>()\``,
  () => `[${words(2)}](/docs/${word()} "${word()}")`,
  () => `[${word()}][home]`,
  () => `![${word()}](${word()}.png)`,
  () => `<kbd>${word()}</kbd> & ${word()}`,
];
const line = () => times(1 + below(4), () => (chance(50) ? pick(SPANS)() : sentence())).join(" ");
const row = (cell) => `| ${times(4, cell).join(" | ")} |`;
const BLOCKS = [
  () => `${"#".repeat(2 + below(3))} ${words(3)}`,
  () => times(2 + below(4), line).join("\n"),
  () => times(1 + below(3), line).join("\n"),
  () => times(2 + below(4), () => `- ${line()}${chance(30) ? `\n  - [x] ${line()}` : ""}`).join("\n"),
  () => times(2 + below(4), (n) => `${n + 1}. ${line()}`).join("\n"),
  () => times(2, () => `> ${line()}`).join("\n"),
  () => `\`\`\`js\n${times(5, () => `if (${word()} < ${below(99)}) ${word()}("${word()}");`).join("\n")}\n\`\`\``,
  () => [row(word), row(() => pick(["---", ":-:", "--:"])), ...times(4, () => row(() => pick(SPANS)()))].join("\n"),
];

for (let page = 0; page < 300; page++) {
  absorb(marked.parse([`# ${words(3)}`, ...times(30, () => pick(BLOCKS)()), "[home]: /index.html"].join("\n\n")));
}
printDigest();
