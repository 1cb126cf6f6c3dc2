// `shift` and `unshift` move the start of the elements along their store.
const queue = [];
for (let id = 0; id < 300; id++) queue.unshift({ id });
let sum = 0;
for (let id = 300; id < 600; id++) {
  sum += queue.shift().id;
  queue.push({ id });
}
console.log(sum, queue.length, queue[0].id, queue.at(-1).id); // expect: 44850 300 300 599

queue.splice(0, 298, "a");
queue.unshift(1, 2);
queue.length = 7;
console.log(queue.slice(0, 3).join(), queue[4].id, 5 in queue); // expect: 1,2,a 599 false
