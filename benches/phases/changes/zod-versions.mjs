// Zod validates six versions of an event, each with its own schema and some bad requests, then only the newest.
import * as z from "zod";
import { below, chance, times, word } from "../../libraries/support/random.js";

const FIELDS = [
  [z.string().min(2), word],
  [z.array(z.string()), () => times(3, word)],
  [z.union([z.boolean(), z.number()]), () => (chance(50) ? true : below(100) / 4)],
  [z.object({ unit: z.enum(["kg", "m"]) }), () => ({ unit: "kg" })],
  [z.record(z.string(), z.number()), () => ({ [word()]: below(9) })],
  [z.tuple([z.number(), z.string()]), () => [below(9), word()]],
  [z.number().positive(), () => 1 + below(100)],
];

function version(number, badPercent) {
  const [field, makeField] = FIELDS[number], name = `detail${number}`;
  const schema = z.object({ [name]: field, id: z.number(), user: z.string().max(20), counts: z.array(z.number()) });
  const events = times(100, (id) => ({
    [name]: chance(badPercent) ? null : makeField(),
    id,
    user: word(),
    counts: times(4, () => below(50)),
  }));
  return () => {
    let sum = 0;
    for (const event of events) {
      const parsed = schema.safeParse(event);
      sum += parsed.success ? parsed.data.user.length + parsed.data.counts[0] : -parsed.error.issues.length;
    }
    return sum;
  };
}

globalThis.scenario = { history: times(6, (number) => version(number, 10)), steady: version(6, 0) };
