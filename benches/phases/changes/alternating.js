// Two kinds of parcel take turns for good, each for one period. The clean twin sees one kind in both turns.
// Variants: 1ms 10ms 100ms 1000ms
class Box { constructor(i) { this.weight = i % 50; this.zone = i % 4; } fee() { return this.weight * 2 + this.zone; } }
class Tube { constructor(i) { this.zone = i % 4; this.cap = 1; this.weight = i % 50; } fee() { return this.zone + (this.weight << 1); } }
function postage(parcels) {
  let sum = 0;
  for (let i = 0; i < parcels.length; i++) sum = (sum + parcels[i].fee() + parcels[i].weight) | 0;
  return sum;
}
const turns = [Box, HISTORY ? Tube : Box].map((Kind) => Array.from({ length: 2000 }, (_, i) => new Kind(i)));
const periodMs = parseInt(VARIANT), clock = typeof performance !== "undefined" ? performance : Date;
let firstStep;
function takeTurn() {
  const time = clock.now();
  firstStep ??= time;
  return postage(turns[Math.floor((time - firstStep) / periodMs) & 1]);
}
// The measured time spans whole cycles, so both kinds weigh the same.
var scenario = { history: [], steady: takeTurn, periodMs, measureMs: Math.max(1000, 4 * periodMs) };
