// Every text names its zone, so the results do not depend on the local one.
for (const text of [
  "2024-03-09",
  "2024-03-09T14:05:06.123456+05:30",
  "-000001-12-31T24:00Z",
  "2024-03-09 14:05 +0100",
  "Sat, 09 Mar 2024 14:05:00 GMT",
  "Sat Mar 09 2024 14:05:00 GMT-0800 (Pacific Standard Time)",
  "March 9, 2024 3:05 pm EST",
  "3/9/99 12:00 am UTC",
  "2024-13-01",
  "2024-03-09T14:05 Z",
  "9 March 2024 nonsense",
]) {
  console.log(String(new Date(text).toJSON()));
}

// expect: 2024-03-09T00:00:00.000Z
// expect: 2024-03-09T08:35:06.123Z
// expect: 0000-01-01T00:00:00.000Z
// expect: 2024-03-09T13:05:00.000Z
// expect: 2024-03-09T14:05:00.000Z
// expect: 2024-03-09T22:05:00.000Z
// expect: 2024-03-09T20:05:00.000Z
// expect: 1999-03-09T00:00:00.000Z
// expect: null
// expect: null
// expect: null
