// Highlights listings in several languages, and guesses the language of some short ones.
import hljs from "highlight.js/lib/common";
import { absorb, printDigest } from "./support/digest.js";
import { order } from "./support/orders.js";
import { below, sentence, times, word } from "./support/random.js";
import { sourceModule } from "./support/source.js";

const repeated = (snippet) => () => times(12, snippet).join("\n");
const LISTINGS = {
  javascript: (index) => sourceModule(index, { typed: false }),
  typescript: (index) => sourceModule(index, { typed: true }),
  json: (index) => JSON.stringify(order(index), null, 2),
  css: repeated(() => `.${word()} > a:hover { margin: ${below(40)}px auto; color: #${100 + below(900)}; }`),
  xml: repeated(() => `<li class="${word()}"><a href="/${word()}">${sentence()}</a><!-- ${word()} --></li>`),
  sql: repeated(() => `SELECT ${word()}, COUNT(*) FROM ${word()} WHERE id > ${below(99)} AND tag = '${word()}';`),
  python: repeated(() => `def ${word()}(rows, n=${below(9)}):\n    """${sentence()}"""\n    return [f"{r}" for r in rows]`),
  rust: repeated(() => `/// ${sentence()}\npub fn ${word()}(x: &[u8]) -> Option<u8> { x.get(${below(9)}).copied() }`),
};

for (let index = 0; index < 40; index++) {
  for (const [language, listing] of Object.entries(LISTINGS)) {
    const code = listing(index);
    absorb(hljs.highlight(code, { language }).value);
    if (index % 20 === 0) absorb(hljs.highlightAuto(code.slice(0, 400)).value);
  }
}
printDigest();
