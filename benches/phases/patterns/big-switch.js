// The 40 arms of an interpreter's switch first run one by one. The clean twin runs them all from the start.
const ARMS = 40;
const arm = (op) => `case ${op}: acc = (acc ${["+", "^", "-"][op % 3]} (state.r${op % 4} * ${op + 1} + pc)) | 0; break;`;
const execute = new Function("code", "state", `
  let acc = 0;
  for (let pc = 0; pc < code.length; pc++) {
    switch (code[pc]) { ${Array.from({ length: ARMS }, (_, op) => arm(op)).join("\n")} }
  }
  return acc;`);
const state = { r0: 3, r1: 5, r2: 7, r3: 11 };
function program(opAt) {
  const code = Uint8Array.from({ length: 2000 }, (_, pc) => opAt(pc));
  return () => execute(code, state);
}
var scenario = {
  history: Array.from({ length: ARMS }, (_, op) => program(() => op)),
  steady: program((pc) => (pc * 7) % ARMS),
};
