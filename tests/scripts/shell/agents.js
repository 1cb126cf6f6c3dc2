$262.agent.start(`
  $262.agent.receiveBroadcast((buffer, amount) => {
    const cells = new Int32Array(buffer);
    Atomics.add(cells, 0, amount);
    Atomics.notify(cells, 0);
    $262.agent.report("added " + amount);
  });
`);
const cells = new Int32Array(new SharedArrayBuffer(4));
const { value: notified } = Atomics.waitAsync(cells, 0, 0);
$262.agent.broadcast(cells.buffer, 5);

let report;
while ((report = $262.agent.getReport()) === null) $262.agent.sleep(1);
print(report, cells[0]); // expect: added 5 5

const buffer = new ArrayBuffer(8);
$262.detachArrayBuffer(buffer);
print(buffer.detached); // expect: true

notified.then(print); // expect: ok
