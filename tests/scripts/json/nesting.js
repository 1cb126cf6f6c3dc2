// Nesting that is too deep for the native stack throws an error that can be caught.
try {
  JSON.parse("[".repeat(1e6));
} catch (error) {
  console.log(error.name);
}

// expect: RangeError
