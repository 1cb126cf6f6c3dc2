// Runs the one Octane program that precedes this file and prints its score.
BenchmarkSuite.RunSuites({
  NotifyError(name, error) { throw error; },
  NotifyResult(name, score) {
    if (!name.endsWith("Latency")) print(JSON.stringify({ score: Number(score) }));
  },
});
