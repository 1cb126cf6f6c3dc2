async function halve(n) {
  if (n % 500 === 499) throw n;
  return n / 2;
}
async function* halves(count) {
  for (let i = 0; i < count; i++) {
    try {
      yield await halve(i);
    } catch {
      yield 0;
    }
  }
}

const order = [];
async function main() {
  order.push("start");
  await null;
  order.push("resumed");
  let sum = 0;
  for await (const half of halves(1500)) sum += half;
  console.log(sum); // expect: 560626.5
  console.log(order.join()); // expect: start,script end,resumed,reaction
}
main();
Promise.resolve().then(() => order.push("reaction"));
order.push("script end");
