// After one long-lived closure, every outer iteration makes a fresh one. The clean twin makes its closure once.
const scaleBy = (factor) => (x) => (x * factor) | 0;
const lasting = scaleBy(3), values = Array.from({ length: 500 }, (_, i) => i % 100);
function sweep(isFresh) {
  let sum = 0;
  for (let outer = 0; outer < 8; outer++) {
    const scale = isFresh ? scaleBy(3) : lasting;
    for (let i = 0; i < values.length; i++) sum = (sum + scale(values[i])) | 0;
  }
  return sum;
}
var scenario = { history: [() => sweep(false)], steady: () => sweep(HISTORY) };
