// The legacy properties describe the last match that succeeded.
const show = () => [RegExp.$1, RegExp.$2, RegExp.$3, RegExp["$&"], RegExp["$+"], RegExp["$`"], RegExp["$'"], RegExp.input].join("|");
/(b)(x)?(c)/.test("abcd");
console.log(show());
/(a)(b)(c)(d)(e)/.test("abcd");
console.log(show());
"1,2;3".replace(/([,;])/g, "");
RegExp.input = "other";
console.log(show());

// expect: b||c|bc|c|a|d|abcd
// expect: b||c|bc|c|a|d|abcd
// expect: ;|||;|;|1,2|3|other
