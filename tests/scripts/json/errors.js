// Messages say what is wrong and where.
function report(action) {
  try {
    action();
  } catch (error) {
    console.log(`${error.name}: ${error.message}`);
  }
}
for (const text of ["", "{", '{"a":1,}', "[1,\n 2 3]", '"\\x"', "01", "undefined", '{"first":1,"second":nope,"third":3}']) {
  report(() => JSON.parse(text));
}
const cycle = { list: [{ inner: {} }] };
cycle.list[0].inner.back = cycle;
report(() => JSON.stringify(cycle));

// expect: SyntaxError: Unexpected end of JSON input
// expect: SyntaxError: Expected property name or '}' in JSON at position 1 (line 1 column 2)
// expect: SyntaxError: Expected double-quoted property name in JSON at position 7 (line 1 column 8)
// expect: SyntaxError: Expected ',' or ']' after array element in JSON at position 7 (line 2 column 4)
// expect: SyntaxError: Bad escaped character in JSON at position 2 (line 1 column 3)
// expect: SyntaxError: Unexpected number in JSON at position 1 (line 1 column 2)
// expect: SyntaxError: "undefined" is not valid JSON
// expect: SyntaxError: Unexpected token 'o', ...""second":nope,"third"... is not valid JSON
// expect: TypeError: Converting circular structure to JSON
// expect:     --> starting at object with constructor 'Object'
// expect:     |     property 'list' -> object with constructor 'Array'
// expect:     |     index 0 -> object with constructor 'Object'
// expect:     |     property 'inner' -> object with constructor 'Object'
// expect:     --- property 'back' closes the circle
