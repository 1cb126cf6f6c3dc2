// A replacer may use, move or recompile the RegExp that is calling it.
const word = /(\w)(\w)/g;
console.log("ab cd ef".replace(word, (pair, first, second) => pair.replace(word, "$2$1") + first + second));
console.log("ab cd ef".replace(word, (pair) => ((word.lastIndex = 7), pair.toUpperCase())), word.lastIndex);
console.log("ab cd ef".replace(word, (pair, first) => (word.compile("x"), first)), word.source);

// expect: baab dccd feef
// expect: AB CD EF 7
// expect: a c e x
