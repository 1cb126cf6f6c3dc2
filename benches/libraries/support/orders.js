// A shop's orders: the records that the data, validation and template jobs work on.
import { below, capitalize, chance, pick, sentence, times, word, words } from "./random.js";

export const STATUSES = ["open", "paid", "shipped", "returned"];

function payment() {
  return chance(60) ? { kind: "card", last4: String(1000 + below(9000)) } : { kind: "invoice", days: 10 + below(50) };
}

export function order(id) {
  const record = {
    id,
    status: pick(STATUSES),
    placed: `2024-0${1 + below(9)}-${10 + below(18)}`,
    customer: {
      name: `${capitalize(word())} ${capitalize(word())}`,
      email: `${word()}${below(100)}@example.com`,
      address: { street: `${1 + below(200)} ${words(2)}`, city: capitalize(word()), zip: String(10000 + below(90000)) },
    },
    items: times(1 + below(6), () => ({
      sku: `${word().toUpperCase()}-${below(50)}`,
      title: words(3),
      quantity: 1 + below(9),
      price: (100 + below(20000)) / 100,
    })),
    payment: payment(),
    tags: [...new Set(times(below(4), word))],
  };
  if (chance(30)) record.note = `${sentence()} <${word()}> & "${word()}"\n${sentence()}`;
  return record;
}

const FAULTS = [
  (record) => { record.status = "lost"; },
  (record) => { record.customer.email = word(); },
  (record) => { record.items[0].quantity = -1; },
  (record) => { record.items[0].price = "free"; },
  (record) => { record.payment = { kind: "card" }; },
  (record) => { delete record.customer.address; },
];

/** An order as a client might send it: one in ten is invalid. */
export function submittedOrder(id) {
  const record = order(id);
  if (chance(10)) pick(FAULTS)(record);
  return record;
}

export const total = (record) => record.items.reduce((sum, item) => sum + item.quantity * item.price, 0);
