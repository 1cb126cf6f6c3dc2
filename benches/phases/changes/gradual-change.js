// A migration moves records from six old layouts to a new one, a tenth at a time.
function stockValue(records) {
  let sum = 0;
  for (let i = 0; i < records.length; i++) sum = (sum + records[i].units * records[i].cost) | 0;
  return sum;
}
function migrated(tenths) {
  const records = Array.from({ length: 2000 }, (_, i) =>
    i % 10 < tenths ? { units: i % 9, cost: i % 101 } : { ["legacy" + (i % 7 % 6)]: 0, cost: i % 101, units: i % 9 });
  return () => stockValue(records);
}
var scenario = { history: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9].map(migrated), steady: migrated(10) };
