// Repeats are built by doubling, with a partial copy at the end.
console.log("x".padStart(24, "abcde"), "x".padEnd(24, "ab\u0107"));
const long = "abc".repeat(5001);
console.log(long.length, long.slice(-4), long.includes("aa"), long.split("c").length);
try {
  "ab".repeat(2 ** 30);
} catch (error) {
  console.log(error.name, error.message);
}

// expect: abcdeabcdeabcdeabcdeabcx xabćabćabćabćabćabćabćab
// expect: 15003 cabc false 5002
// expect: RangeError Invalid string length
