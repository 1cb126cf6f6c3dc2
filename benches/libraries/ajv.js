// Compiles a JSON Schema for each of many API versions and validates requests against it.
import Ajv from "ajv";
import { absorb, printDigest } from "./support/digest.js";
import { STATUSES, submittedOrder } from "./support/orders.js";
import { times } from "./support/random.js";

const text = (pattern) => ({ type: "string", pattern });
const record = (properties, optional = {}) => ({
  type: "object",
  properties: { ...properties, ...optional },
  required: Object.keys(properties),
  additionalProperties: false,
});

const schema = (version) => ({
  definitions: {
    name: { type: "string", minLength: 1, maxLength: 60 + version },
    item: record({
      sku: text("^[A-Z]+-\\d+$"),
      title: { $ref: "#/definitions/name" },
      quantity: { type: "integer", minimum: 1 },
      price: { type: "number", exclusiveMinimum: 0, maximum: 199 + version },
    }),
  },
  ...record({
    id: { type: "integer" },
    status: { enum: STATUSES },
    placed: text("^\\d{4}-\\d{2}-\\d{2}$"),
    customer: record({
      name: { $ref: "#/definitions/name" },
      email: text("^[^@]+@[^@]+$"),
      address: record({ street: { type: "string" }, city: { $ref: "#/definitions/name" }, zip: text("^\\d{5}$") }),
    }),
    items: { type: "array", minItems: 1, items: { $ref: "#/definitions/item" } },
    payment: {
      oneOf: [
        record({ kind: { const: "card" }, last4: text("^\\d{4}$") }),
        record({ kind: { const: "invoice" }, days: { type: "integer", maximum: 60 } }),
      ],
    },
    tags: { type: "array", uniqueItems: true, items: { type: "string" } },
  }, { note: { type: "string" } }),
});

const ajv = new Ajv({ allErrors: true });
const requests = times(1500, submittedOrder);
for (let version = 0; version < 40; version++) {
  const validate = ajv.compile(schema(version));
  for (const request of requests) if (!validate(request)) absorb(`${request.id} ${ajv.errorsText(validate.errors)}`);
}
printDigest();
