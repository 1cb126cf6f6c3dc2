console.log("%s has %d items at %f, or %i", "cart", "3", "1.5kg", 7.9); // expect: cart has 3 items at 1.5, or 7
console.log("%s %s %s %s", -0, 5n, { a: { b: 1 } }, new (class { toString() { return "own"; } })());
// expect: -0 5n { a: [Object] } own
console.log("%d %d %i", {}, 5n, Symbol()); // expect: NaN 5n NaN
console.log("%j %O%c!", { a: [1] }, "quoted", "color: red"); // expect: {"a":[1]} 'quoted'!
console.log("100%% of %s %s %x", "one"); // expect: 100% of one %s %x
console.log("100%%"); // expect: 100%%
console.log("%s", "first", "second", { third: 3 }); // expect: first second { third: 3 }
console.log(); // expect:
console.log(1, "%s", 2); // expect: 1 %s 2
