// A-B-A: regular traffic gives way to a mixed import job, then returns.
function bill(calls) {
  let sum = 0;
  for (let i = 0; i < calls.length; i++) sum += calls[i].seconds * calls[i].tariff;
  return sum;
}
const regular = Array.from({ length: 2000 }, (_, i) => ({ seconds: i % 600, tariff: i % 4 }));
const imported = Array.from({ length: 2000 }, (_, i) => ({ ["carrier" + (i % 9)]: 1, tariff: 0.5, seconds: i % 600 }));
const serve = () => bill(regular);
var scenario = { history: [serve, () => bill(imported)], steady: serve };
