// One hot function whose input changes halfway. Run it with `--log` to watch Tack adapt.

function total(orders) {
  let sum = 0;
  for (let i = 0; i < orders.length; i++) sum += orders[i].price * orders[i].count;
  return sum;
}

function report(label, order) {
  const orders = Array(50_000).fill(order);
  let sum = 0;
  for (let day = 0; day < 1_000; day++) sum = total(orders);
  console.log(`${label}: ${sum}`);
}

// The compiled code relies on the shape {price, count}.
report("plain orders", { price: 7, count: 2 });

// Now every order has another shape, so that guard fails.
report("orders with a coupon", { coupon: "SPRING", price: 7, count: 3 });
