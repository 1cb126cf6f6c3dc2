// Type-checks a strict project held in memory and emits its declarations. One file has three known errors.
import ts from "typescript";
import es5 from "typescript/lib/lib.es5.d.ts";
import core from "typescript/lib/lib.es2015.core.d.ts";
import collection from "typescript/lib/lib.es2015.collection.d.ts";
import iterable from "typescript/lib/lib.es2015.iterable.d.ts";
import generator from "typescript/lib/lib.es2015.generator.d.ts";
import promise from "typescript/lib/lib.es2015.promise.d.ts";
import symbol from "typescript/lib/lib.es2015.symbol.d.ts";
import wellknown from "typescript/lib/lib.es2015.symbol.wellknown.d.ts";
import { absorb, printDigest } from "./support/digest.js";
import { sourceModule } from "./support/source.js";

const files = new Map();
const libraries = { es5, core, collection, iterable, generator, promise, symbol, wellknown };
for (const [name, text] of Object.entries(libraries)) files.set(`/lib/${name}.d.ts`, text);
for (let index = 0; index < 30; index++) files.set(`/src/module${index}.ts`, sourceModule(index, { typed: true }));
files.set("/src/faulty.ts", `import { Store0 } from "./module0";
const store = new Store0();
store.apply({ kind: "put", item: { id: 1 } });
store.select("colour");
export const size: string = store.size;`);

const host = {
  fileExists: (name) => files.has(name),
  readFile: (name) => files.get(name),
  getSourceFile: (name, version) => (files.has(name) ? ts.createSourceFile(name, files.get(name), version) : undefined),
  writeFile: (name, text) => absorb(text),
  getDefaultLibFileName: () => "/lib/es5.d.ts",
  getCurrentDirectory: () => "/",
  getCanonicalFileName: (name) => name,
  useCaseSensitiveFileNames: () => true,
  getNewLine: () => "\n",
};
const options = {
  target: ts.ScriptTarget.ES2020,
  strict: true,
  noLib: true,
  skipLibCheck: true,
  declaration: true,
  emitDeclarationOnly: true,
};
const program = ts.createProgram([...files.keys()], options, host);
const diagnostics = ts.getPreEmitDiagnostics(program);
const messages = ts.formatDiagnostics(diagnostics, host);
if (diagnostics.length !== 3) throw new Error(`expected three diagnostics, got:\n${messages}`);
absorb(messages);
program.emit();
printDigest();
