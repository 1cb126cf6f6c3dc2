// The registry holds symbols weakly, and keeps the ones that are in use as keys.
const object = { [Symbol.for("kept")]: "value" };
for (let index = 0; index < 300; index++) Symbol.for(`passing ${index}`);
console.log(object[Symbol.for(["ke", "pt"].join(""))], Symbol.keyFor(Symbol.for("passing 7")), Symbol.keyFor(Symbol("kept")));

// expect: value passing 7 undefined
