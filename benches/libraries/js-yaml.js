// Writes batches of orders as YAML, in block and in flow style, and reads them back.
import { dump, load } from "js-yaml";
import { absorb, printDigest } from "./support/digest.js";
import { order } from "./support/orders.js";
import { times } from "./support/random.js";

for (let batch = 0; batch < 100; batch++) {
  const orders = times(30, order);
  // A shared object becomes an anchor and an alias.
  const document = { batch, orders, contact: orders[0].customer };
  const text = dump(document, { flowLevel: batch % 4 === 0 ? 3 : -1 });
  if (JSON.stringify(load(text)) !== JSON.stringify(document)) throw new Error(`batch ${batch} did not survive`);
  absorb(text);
}
printDigest();
