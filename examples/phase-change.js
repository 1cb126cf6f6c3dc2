// One hot function whose input changes halfway. Run it with `--log` to watch Tack adapt.

function cost(order) {
  return order.price * order.count;
}

function total(orders) {
  let sum = 0;
  for (let i = 0; i < orders.length; i++) sum += cost(orders[i]);
  return sum;
}

function run(label, makeOrder) {
  const orders = [];
  for (let i = 0; i < 100; i++) orders.push(makeOrder(i));
  let sum = 0;
  for (let day = 0; day < 100_000; day++) sum = total(orders);
  console.log(`${label}: ${sum}`);
}

// The compiled code relies on the shape {price, count}.
run("plain orders", (i) => ({ price: i, count: 2 }));

// Now every order has another shape, so that guard fails.
run("orders with a coupon", (i) => ({ coupon: "SPRING", price: i, count: 3 }));
