// The integer fields of sealed objects turn double, one after the other. The clean twin starts with doubles.
const start = HISTORY ? 0 : 0.5;
const bodies = Array.from({ length: 1000 }, () => Object.seal({ x: start, y: start, z: start }));
function place(dx, dy, dz) {
  let sum = 0;
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    body.x = i + dx; body.y = i + dy; body.z = i + dz;
  }
  for (let i = 0; i < bodies.length; i++) sum += bodies[i].x + bodies[i].y - bodies[i].z;
  return sum;
}
var scenario = {
  history: [() => place(1, 2, 3), () => place(1.5, 2, 3), () => place(1.5, 2.5, 3)],
  steady: () => place(1.5, 2.5, 3.5),
};
