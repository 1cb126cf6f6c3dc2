// Parses an application's modules with locations and comments, then walks each tree as a linter does.
import { parse } from "acorn";
import { absorb, printDigest } from "./support/digest.js";
import { sourceModule } from "./support/source.js";

function survey(node, linesByType) {
  linesByType[node.type] = (linesByType[node.type] ?? 0) + node.loc.end.line - node.loc.start.line + 1;
  for (const key in node) {
    const value = node[key];
    if (Array.isArray(value)) for (const child of value) child && survey(child, linesByType);
    else if (value?.type) survey(value, linesByType);
  }
  return linesByType;
}

for (let index = 0; index < 400; index++) {
  const comments = [];
  const options = { ecmaVersion: 2022, sourceType: "module", locations: true, onComment: comments };
  absorb(survey(parse(sourceModule(index, { typed: false }), options), {}));
  absorb(comments.map((comment) => comment.start));
}
printDigest();
