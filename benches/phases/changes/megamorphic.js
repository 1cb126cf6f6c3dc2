// Forty node classes stay evenly mixed, so there is nothing to specialize on and every attempt is wasted.
const kinds = Array.from({ length: 40 }, (_, k) => new Function(`return class {
  constructor(size) { this.field${k} = ${k}; this.size = size; }
  cost() { return this.size + this.field${k}; }
};`)());
function totalCost(nodes) {
  let sum = 0;
  for (let i = 0; i < nodes.length; i++) sum = (sum + nodes[i].cost() + nodes[i].size) | 0;
  return sum;
}
const nodes = Array.from({ length: 1000 }, (_, i) => new kinds[(i * 17) % kinds.length](i));
const visit = () => totalCost(nodes);
var scenario = { history: [visit], steady: visit };
