const other = $262.createRealm();
other.evalScript("let hidden = 1; var shown = [hidden];");
print(other.global.shown, typeof shown, other.evalScript("hidden + 1")); // expect: 1 undefined 2
print(other.global.shown instanceof Array, Array.isArray(other.global.shown)); // expect: false true
print($262.global === globalThis, other.global.$262 === other); // expect: true true

try {
  other.evalScript("(");
} catch (error) {
  print(error instanceof other.global.SyntaxError); // expect: true
}
