// Spread calls pass ever more arguments, up to 24. The clean twin passes 24 from the start.
function sumOf(...terms) {
  let sum = 0;
  for (let i = 0; i < terms.length; i++) sum += terms[i];
  return sum;
}
function spreadAll(lists) {
  let sum = 0;
  for (let i = 0; i < lists.length; i++) sum = (sum + sumOf(...lists[i]) + Math.max(...lists[i])) | 0;
  return sum;
}
function passing(length) {
  const lists = Array.from({ length: 100 }, (_, n) => Array.from({ length }, (_, i) => (n * i) % 53));
  return () => spreadAll(lists);
}
var scenario = { history: Array.from({ length: 20 }, (_, i) => passing(i + 1)), steady: passing(24) };
