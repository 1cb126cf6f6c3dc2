// Folds a job's output into one short value that engines must agree on.
let hash = 0x811c9dc5;
let length = 0;

/** Adds a string, or any other value as JSON, to the FNV-1a digest. */
export function absorb(output) {
  const text = typeof output === "string" ? output : JSON.stringify(output);
  let next = hash;
  for (let i = 0; i < text.length; i++) next = Math.imul(next ^ text.charCodeAt(i), 0x01000193);
  hash = next;
  length += text.length;
}

export function printDigest() {
  console.log(JSON.stringify({ result: `${(hash >>> 0).toString(16).padStart(8, "0")}/${length}` }));
}
