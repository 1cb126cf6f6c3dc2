// Compiles modules one by one to ES2017 CommonJS with source maps, as a bundler's loader does.
import ts from "typescript";
import { absorb, printDigest } from "./support/digest.js";
import { sourceModule } from "./support/source.js";

const compilerOptions = { target: ts.ScriptTarget.ES2017, module: ts.ModuleKind.CommonJS, sourceMap: true };
for (let index = 0; index < 30; index++) {
  const source = sourceModule(index, { typed: true });
  const output = ts.transpileModule(source, { compilerOptions, fileName: `module${index}.ts` });
  absorb(output.outputText);
  absorb(output.sourceMapText);
}
printDigest();
