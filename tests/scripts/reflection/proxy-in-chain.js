// Caches must not remember what a proxy on the prototype chain has answered.
let reads = 0;
const { proxy, revoke } = Proxy.revocable({}, { get: () => ++reads, getPrototypeOf: () => reads % 2 ? Array.prototype : null });
const object = Object.create(proxy);
const step = () => object.count + (object instanceof Array ? 1000 : 0);
let total = 0;
for (let round = 0; round < 100; round++) total += step();
console.log(total);
revoke();
try { step(); } catch (error) { console.log(error.message); }

// expect: 55050
// expect: Cannot perform 'get' on a proxy that has been revoked
