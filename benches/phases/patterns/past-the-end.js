// A look-ahead starts to read just past the end of each row. The clean twin's rows end with a spare zero.
const WIDTH = 100;
function rises(rows) {
  let sum = 0;
  for (let r = 0; r < rows.length; r++) {
    const row = rows[r];
    for (let i = 0; i < WIDTH; i++) sum = (sum + ((row[i + 1] ?? 0) ^ row[i])) | 0;
  }
  return sum;
}
const rowsOf = (length) =>
  Array.from({ length: 20 }, (_, r) => Array.from({ length }, (_, i) => (i < WIDTH ? (i * r) % 61 : 0)));
const padded = rowsOf(WIDTH + 1), steadyRows = HISTORY ? rowsOf(WIDTH) : padded;
var scenario = { history: [() => rises(padded)], steady: () => rises(steadyRows) };
