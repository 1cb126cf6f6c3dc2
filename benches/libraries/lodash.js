// Builds sales reports from batches of orders: grouping, sorting, cloning, merging and comparing.
import _ from "lodash";
import { absorb, printDigest } from "./support/digest.js";
import { order, total } from "./support/orders.js";

const summary = _.template("<%- city %>: <%= count %> orders, <%= revenue %>");

for (let batch = 0; batch < 20; batch++) {
  const orders = _.times(500, order);
  const cities = _(orders)
    .reject({ status: "returned" })
    .groupBy("customer.address.city")
    .map((group, city) => ({ city, count: group.length, revenue: _.round(_.sumBy(group, total), 2) }))
    .orderBy(["revenue", "city"], ["desc", "asc"])
    .value();
  absorb(cities.map(summary));
  absorb(_(orders).flatMap("items").uniqBy("sku").sortBy("price").takeRight(20).map("title").map(_.camelCase).value());
  absorb(_.countBy(_.flatMap(orders, "tags")));

  const edited = _.cloneDeep(orders);
  for (const [first, second] of _.chunk(edited, 5)) {
    _.merge(first, { customer: { address: { country: "NL" } }, payment: { settled: true } });
    _.set(second, "items[0].quantity", 1);
  }
  const changed = _.filter(edited, (record, index) => !_.isEqual(record, orders[index]));
  absorb(_.intersection(_.map(changed, "id"), _.map(_.filter(orders, "note"), "id")));
  absorb(_.mapValues(_.keyBy(changed, "id"), (record) => _.kebabCase(_.get(record, "customer.name"))));
  absorb(_.map(_.take(changed, 20), (record) => _.omit(record, ["items", "customer.email"])));
}
printDigest();
