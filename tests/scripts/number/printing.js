// Rounding works on the exact value, and a tie goes up.
console.log((2.5).toFixed(0), (1.005).toFixed(2), (-1e-9).toFixed(2), (2 ** 50 + 0.25).toFixed(1), (0.1).toFixed(25));
console.log((1e23).toPrecision(17), (9.995).toPrecision(3), (99.95).toPrecision(3), (0.000001).toPrecision(2));
console.log((125).toExponential(1), (5e-324).toExponential(3), (123.456).toExponential(), (0).toExponential());
console.log((255.5).toString(16), (0.1).toString(3), (1e21).toString(7), (-0.3).toString(36));
console.log([1234567.8915, 0.0005, 999.9999, -0, 1e21, 1234567n].map((x) => x.toLocaleString()).join(" "));
console.log(parseInt(1e21), parseInt(5e-7), parseInt("  -0x1fz"), parseInt("9".repeat(30)), parseFloat("\u3000.5e1e\u3000"));

// expect: 3 1.00 -0.00 1125899906842624.3 0.1000000000000000055511151
// expect: 9.9999999999999992e+22 9.99 100 0.0000010
// expect: 1.3e+2 4.941e-324 1.23456e+2 0e+0
// expect: ff.8 0.0022002200220022002200220022002201 5135235413265003022600000 -0.asssssssssp
// expect: 1,234,567.892 0.001 1,000 -0 1,000,000,000,000,000,000,000 1,234,567
// expect: 1 5 -31 1e+30 5
