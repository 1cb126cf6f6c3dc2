// Lets Node and Bun run a file as a classic script, which neither does from its command line.
const file = process.argv[2];
require("node:vm").runInThisContext(require("node:fs").readFileSync(file, "utf8"), { filename: file });
