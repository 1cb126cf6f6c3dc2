// Edits an observable store of orders while computed values and reactions keep a view up to date.
import { autorun, makeAutoObservable, reaction, toJS } from "mobx";
import { absorb, printDigest } from "./support/digest.js";
import { STATUSES, order, total } from "./support/orders.js";
import { below, pick, word } from "./support/random.js";

class Order {
  constructor(record) {
    this.record = record;
    makeAutoObservable(this);
  }
  get cents() { return Math.round(total(this.record) * 100); }
  get label() { return `${this.record.customer.name} [${this.record.tags.join()}] ${this.cents}`; }
  setQuantity(quantity) { pick(this.record.items).quantity = quantity; }
  setStatus(status) { this.record.status = status; }
  tag(name) { this.record.tags.splice(0, 1, name); }
}

class Store {
  orders = new Map();
  constructor() { makeAutoObservable(this); }
  get revenue() {
    const byStatus = {};
    for (const { record, cents } of this.orders.values()) byStatus[record.status] = (byStatus[record.status] ?? 0) + cents;
    return byStatus;
  }
  put(id) { this.orders.set(id, new Order(order(id))); }
}

const SIZE = 60;
const store = new Store();
for (let id = 0; id < SIZE; id++) {
  store.put(id);
  autorun(() => absorb(store.orders.get(id).label));
}
reaction(() => store.revenue, (revenue) => absorb(revenue));

const EDITS = [
  (id) => store.orders.get(id).setQuantity(1 + below(9)),
  (id) => store.orders.get(id).setStatus(pick(STATUSES)),
  (id) => store.orders.get(id).tag(word()),
  (id) => store.put(id),
];
for (let edit = 0; edit < 8000; edit++) pick(EDITS)(below(SIZE));
for (const { record } of store.orders.values()) absorb(toJS(record));
printDigest();
