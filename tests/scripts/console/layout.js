console.log({ name: "a fairly long string value", other: "another long string value", third: [1, 2, 3] });
// expect: {
// expect:   name: 'a fairly long string value',
// expect:   other: 'another long string value',
// expect:   third: [ 1, 2, 3 ]
// expect: }
console.log([{ id: 1, tags: ["a", "b"], owner: { name: "n" } }, { id: 2, tags: [], owner: null }]);
// expect: [
// expect:   { id: 1, tags: [ 'a', 'b' ], owner: { name: 'n' } },
// expect:   { id: 2, tags: [], owner: null }
// expect: ]
console.log({ a: [[[]]], b: [{ c: [1] }] }, [[[[1]]]]);
// expect: { a: [ [ [] ] ], b: [ { c: [Array] } ] } [ [ [ [Array] ] ] ]
console.log([1, 2, 3, 4, 5, 6], [1, 2, 3, 4, 5, 6, 7]);
// expect: [ 1, 2, 3, 4, 5, 6 ] [
// expect:   1, 2, 3, 4,
// expect:   5, 6, 7
// expect: ]
console.log(Array.from({ length: 120 }, (_, i) => i * i));
// expect: [
// expect:      0,    1,    4,    9,   16,   25,   36,   49,   64,   81,
// expect:    100,  121,  144,  169,  196,  225,  256,  289,  324,  361,
// expect:    400,  441,  484,  529,  576,  625,  676,  729,  784,  841,
// expect:    900,  961, 1024, 1089, 1156, 1225, 1296, 1369, 1444, 1521,
// expect:   1600, 1681, 1764, 1849, 1936, 2025, 2116, 2209, 2304, 2401,
// expect:   2500, 2601, 2704, 2809, 2916, 3025, 3136, 3249, 3364, 3481,
// expect:   3600, 3721, 3844, 3969, 4096, 4225, 4356, 4489, 4624, 4761,
// expect:   4900, 5041, 5184, 5329, 5476, 5625, 5776, 5929, 6084, 6241,
// expect:   6400, 6561, 6724, 6889, 7056, 7225, 7396, 7569, 7744, 7921,
// expect:   8100, 8281, 8464, 8649, 8836, 9025, 9216, 9409, 9604, 9801,
// expect:   ... 20 more items
// expect: ]
console.log({ words: "the quick brown fox jumps over the lazy dog".split(" ") });
// expect: {
// expect:   words: [
// expect:     'the',   'quick',
// expect:     'brown', 'fox',
// expect:     'jumps', 'over',
// expect:     'the',   'lazy',
// expect:     'dog'
// expect:   ]
// expect: }
console.log(["first line of a string that is too long for one row\nsecond line of that same string"]);
// expect: [
// expect:   'first line of a string that is too long for one row\n' +
// expect:     'second line of that same string'
// expect: ]
