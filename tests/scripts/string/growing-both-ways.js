// Strings that share a buffer keep their characters when others grow at either end of it.
for (const [narrow, wide] of [["a", "b"], ["a", "λ"]]) {
  let text = "-".repeat(300);
  const units = [...text];
  const kept = [];
  for (let i = 0; i < 400; i++) {
    const piece = (i === 150 ? wide : narrow) + i;
    const rival = i % 7 ? "" : "<" + text;
    if (i % 2) rival.charCodeAt(0);
    if (i % 5 < 3) {
      text = piece + text;
      units.unshift(piece);
    } else {
      text += piece;
      units.push(piece);
    }
    text.charCodeAt(0);
    if (rival) kept.push([text, rival, units.join(""), i % 5 < 3 ? [piece.length] : [0, -piece.length]]);
  }
  console.log(kept.every(([text, rival, copy, cut]) => text === copy && rival === "<" + copy.slice(...cut)));
}
// expect: true
// expect: true
