// Generates the modules of an application, as JavaScript or as well-typed TypeScript.
import { below, capitalize, pick, sentence, times, word } from "./random.js";

function expression(depth) {
  if (depth === 0) return pick(["sum", "limit", "item.weight", "item.tags.length", String(below(1000))]);
  const left = expression(depth - 1), right = expression(below(depth));
  return pick([
    `(${left} ${pick(["+", "-", "*", "%", "&", ">>"])} ${right})`,
    `Math.${pick(["min", "max"])}(${left}, ${right})`,
    `(item.label.startsWith("${word()}") ? ${left} : ${right})`,
    `(item.parent?.weight ?? ${left})`,
  ]);
}

function statement(depth) {
  if (depth === 0) return `sum ${pick(["=", "+=", "-="])} ${expression(2)};`;
  const block = () => `{\n${times(1 + below(2), () => statement(depth - 1)).join("\n")}\n}`;
  return pick([
    () => `if (sum > ${expression(1)}) ${block()} else ${block()}`,
    () => `for (let i = 0; i < limit; i++) ${block()}`,
    () => `try ${block()} catch (error) { throw new Error(\`${word()}: \${String(error)}\`); }`,
    () => `switch (item.label.length % 3) { case 0: ${block()} break; default: ${block()} }`,
    () => `// ${sentence()}\nsum += item.tags.filter((tag) => /^${word()}[0-9]+$/i.test(tag)).length;`,
  ])();
}

/** Module `index` imports from the one before it, which is `./module${index - 1}`. */
export function sourceModule(index, { typed }) {
  const type = (annotation) => (typed ? annotation : "");
  const Item = `Item${index}`, Store = `Store${index}`;
  const scorers = times(4, (n) => `score${capitalize(word())}${n}`);
  const scorer = (name) => `
/** ${sentence()} */
export function ${name}(items${type(`: readonly ${Item}[]`)}, limit = ${below(50)})${type(": number")} {
  let sum = 0;
  for (const item of items) {
    ${times(2, () => statement(2)).join("\n")}
  }
  return sum;
}`;
  return `${index > 0 ? `import { Store${index - 1} } from "./module${index - 1}";` : ""}
${type(`export interface ${Item} { id: number; label: string; weight: number; tags: string[]; parent?: ${Item} }
export enum Level${index} { Low, Middle = 5, High }
type Patch<T> = { [K in keyof T]?: T[K] extends (infer E)[] ? readonly E[] : T[K] };
type Change<T> = { kind: "put"; item: T } | { kind: "patch"; id: number; patch: Patch<T> } | { kind: "clear" };`)}
${scorers.map(scorer).join("\n")}

export class ${Store}${type(`<T extends ${Item} = ${Item}>`)} {
  ${type("private readonly ")}items = new Map${type("<number, T>")}();
  ${index > 0 ? `upstream = new Store${index - 1}();` : ""}
  get size() { return this.items.size; }
  apply(change${type(": Change<T>")})${type(": void")} {
    switch (change.kind) {
      case "put": this.items.set(change.item.id, change.item); break;
      case "patch": Object.assign(this.items.get(change.id) ?? {}, change.patch); break;
      default: this.items.clear();
    }
  }
  *select${type("<K extends keyof T>")}(key${type(": K")}) {
    for (const [id, item] of this.items) yield { id, value: item[key] };
  }
  async summarize(load${type(": (id: number) => Promise<T>")}) {
    const loaded = await Promise.all([...this.items.keys()].map((id) => load(id)));
    const [first, ...rest] = loaded.sort((a, b) => a.weight - b.weight);
    return { ...first, rest, scores: [${scorers.map((name) => `${name}(loaded)`).join(", ")}] };
  }
}
`;
}
