// Reactions run oldest first, and following a promise takes two more jobs than fulfilling with a value.
const log = [];
const { promise, resolve } = Promise.withResolvers();
for (let i = 0; i < 6; i++) promise.then(() => log.push(i));
resolve();
new Promise(resolve => resolve(promise)).then(() => log.push("followed"));
promise
  .then(() => log.push("a"))
  .then(() => log.push("b"))
  .then(() => log.push("c"))
  .then(() => console.log(log.join())); // expect: 0,1,2,3,4,5,a,b,followed,c
