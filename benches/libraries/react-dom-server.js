// Renders the pages of an order dashboard to HTML, with hooks, context and class components.
import { Component, Fragment, createContext, createElement as h, memo, useContext, useId, useMemo, useState } from "react";
import { renderToString } from "react-dom/server";
import { absorb, printDigest } from "./support/digest.js";
import { STATUSES, order, total } from "./support/orders.js";
import { times } from "./support/random.js";

const Currency = createContext("$");
const Price = ({ amount }) => h("span", { className: "price" }, useContext(Currency), amount.toFixed(2));
const Tag = memo(({ name }) => h("a", { href: `/tags/${name}`, style: { marginLeft: 4, fontWeight: 600 } }, name));

function StatusPicker({ initial }) {
  const id = useId();
  const [status, setStatus] = useState(initial);
  const options = STATUSES.map((name) => h("option", { key: name, value: name }, name));
  return h(Fragment, null,
    h("label", { htmlFor: id }, "Status"),
    h("select", { id, value: status, onChange: (event) => setStatus(event.target.value) }, options));
}

class Items extends Component {
  render() {
    const rows = this.props.items.map((item, index) => h("tr", { key: index, "data-sku": item.sku },
      h("td", null, item.title),
      h("td", null, h("input", { type: "number", defaultValue: item.quantity, disabled: this.props.locked })),
      h("td", null, h(Price, { amount: item.price }))));
    return h("table", null, h("tbody", null, rows));
  }
}

function Order({ record }) {
  const amount = useMemo(() => total(record), [record]);
  return h("article", { className: `order ${record.status}`, "aria-label": `Order ${record.id}` },
    h("h2", null, record.customer.name, record.tags.map((name) => h(Tag, { key: name, name }))),
    h(StatusPicker, { initial: record.status }),
    h(Items, { items: record.items, locked: record.status !== "open" }),
    record.note && h("p", null, record.note),
    h("footer", null, h(Price, { amount })));
}

for (let page = 0; page < 250; page++) {
  const orders = times(25, (id) => h(Order, { key: id, record: order(id) }));
  absorb(renderToString(h(Currency, { value: page % 2 ? "€" : "$" }, h("main", null, orders))));
}
printDigest();
