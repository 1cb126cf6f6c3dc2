// Acorn parses modules that use much of the language, then only data files of literals.
import { parse } from "acorn";
import { below, times, word } from "../../libraries/support/random.js";
import { sourceModule } from "../../libraries/support/source.js";

function parsing(source) {
  return () => {
    const { body } = parse(source, { ecmaVersion: 2022, sourceType: "module" });
    return body.reduce((sum, statement) => (sum * 31 + statement.end) | 0, body.length);
  };
}

const row = (id) => ({ id, name: word(), sizes: times(4, () => below(1000)) });
const tables = times(8, (index) => `export const table${index} = ${JSON.stringify(times(6, row))};`);

globalThis.scenario = {
  history: times(4, (index) => parsing(sourceModule(index, { typed: false }))),
  steady: parsing(tables.join("\n")),
};
