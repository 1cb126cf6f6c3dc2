// Lodash summarizes tables of many layouts and value types, then one table over and over.
import _ from "lodash";
import { below, times, word } from "../../libraries/support/random.js";

function report(group, measure, makeValue) {
  const rows = times(300, (id) => ({ id, [group]: below(12), [measure]: makeValue() }));
  return () => {
    const kept = _.filter(rows, (row) => row.id % 8 !== 0);
    const sizes = _.map(_.groupBy(kept, group), (members) => _.uniq(_.map(members, measure)).length);
    return `${_.sum(sizes)} ${_.maxBy(kept, measure).id} ${_.sumBy(kept, group)}`;
  };
}

globalThis.scenario = {
  history: [
    report("shelf", "title", word),
    report("station", "degrees", () => below(400) / 8),
    report("team", "active", () => below(2) === 0),
    report("day", "seen", () => new Date(below(1000) * 1000)),
    report("ledger", "amount", () => BigInt(below(1000))),
    report("region", "city", word),
  ],
  steady: report("shop", "cents", () => below(5000)),
};
