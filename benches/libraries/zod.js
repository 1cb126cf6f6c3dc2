// Parses requests through a schema with unions, defaults, refinements and transforms.
import * as z from "zod";
import { absorb, printDigest } from "./support/digest.js";
import { STATUSES, submittedOrder, total } from "./support/orders.js";
import { times } from "./support/random.js";

function schema(version) {
  const name = z.string().trim().min(1).max(60 + version);
  const item = z.strictObject({
    sku: z.string().regex(/^[A-Z]+-\d+$/),
    title: name,
    quantity: z.int().positive(),
    price: z.number().positive(),
  });
  return z
    .object({
      id: z.int(),
      status: z.enum(STATUSES),
      placed: z.iso.date(),
      customer: z.object({
        name,
        email: z.email(),
        address: z.object({ street: name, city: name.toUpperCase(), zip: z.string().length(5) }),
      }),
      items: z.array(item).min(1),
      payment: z.discriminatedUnion("kind", [
        z.object({ kind: z.literal("card"), last4: z.coerce.number() }),
        z.object({ kind: z.literal("invoice"), days: z.int().max(60) }),
      ]),
      tags: z.array(z.string()),
      note: z.string().default(""),
    })
    .refine((order) => total(order) < 4000 + version, "over the credit limit")
    .transform((order) => `${order.customer.address.city} ${Math.round(total(order))} ${order.note.length}`);
}

const requests = times(1500, submittedOrder);
for (let version = 0; version < 30; version++) {
  const parser = schema(version);
  for (const request of requests) {
    const parsed = parser.safeParse(request);
    absorb(parsed.success ? parsed.data : z.prettifyError(parsed.error));
  }
}
printDigest();
