// Stands in for _driver.js on the same schedule, and also records the throughput of every window.
(function () {
  const HISTORY_MS = 1000, SETTLE_MS = 500, MEASURE_MS = scenario.measureMs ?? 1000, WINDOW_MS = 25;
  const say = typeof console !== "undefined" ? (line) => console.log(line) : print;
  const now = typeof performance !== "undefined" ? () => performance.now() : () => Date.now();
  const origin = now(), windows = [], changes = [];
  let scheduled = 0, result;

  function runUntil(step, deadline) {
    let steps = 0;
    do { result = step(); steps++; } while (now() < deadline);
    return steps;
  }

  // Deadlines count from the origin, so that the phases of all engines line up.
  function runFor(step, ms) {
    const count = Math.max(1, Math.round(ms / WINDOW_MS)), start = now();
    let total = 0;
    for (let i = 1; i <= count; i++) {
      const from = now(), deadline = origin + scheduled + (i * ms) / count;
      // What a long pause leaves of a window is too short to measure.
      if (i > 1 && deadline - from < WINDOW_MS / 2) continue;
      const steps = runUntil(step, Math.max(deadline, from + WINDOW_MS / 2)), to = now();
      windows.push({ from: from - origin, to: to - origin, rate: (steps * 1000) / (to - from) });
      total += steps;
    }
    scheduled += ms;
    return (total * 1000) / (now() - start);
  }

  for (const phase of HISTORY ? scenario.history : []) {
    runFor(phase, HISTORY_MS / scenario.history.length);
    changes.push(now() - origin);
  }
  runFor(scenario.steady, SETTLE_MS);
  const rate = runFor(scenario.steady, MEASURE_MS);

  // A scenario that switches by itself has its switches listed, if a few windows fit between them.
  const period = scenario.periodMs;
  if (period >= 4 * WINDOW_MS) for (let time = period; time + period <= scheduled; time += period) changes.push(time);
  say(JSON.stringify({ rate, result, timeline: { origin, changes, windows } }));
})();
