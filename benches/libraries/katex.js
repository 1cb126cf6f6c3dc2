// Typesets a textbook's formulas as HTML and MathML.
import katex from "katex";
import { absorb, printDigest } from "./support/digest.js";
import { below, pick, word } from "./support/random.js";

const ATOMS = ["x", "y_i", "n^2", "\\alpha", "\\pi", "\\infty", "\\mathbb{R}", "\\vec{v}", "\\hat{\\theta}", "42"];
const OPERATORS = ["+", "-", "\\cdot", "\\leq", "=", "\\to"];
const FORMS = [
  (part) => `${part()} ${pick(OPERATORS)} ${part()}`,
  (part) => `\\frac{${part()}}{${part()}}`,
  (part) => `\\sqrt[${2 + below(3)}]{${part()}}`,
  (part) => `\\sum_{i=0}^{n} ${part()}`,
  (part) => `\\int_0^1 ${part()} \\, dx`,
  (part) => `\\left( ${part()} \\right)^{${pick(ATOMS)}}`,
  (part) => `\\underbrace{${part()}}_{\\text{${word()}}}`,
  (part) => `\\begin{pmatrix} ${part()} & 0 \\\\ 1 & ${part()} \\end{pmatrix}`,
];
const formula = (depth) => (depth === 0 ? pick(ATOMS) : pick(FORMS)(() => formula(depth - 1)));

for (let index = 0; index < 1200; index++) {
  absorb(katex.renderToString(formula(1 + below(3)), { displayMode: index % 3 === 0 }));
}
printDigest();
