// Local fields survive a round trip in any zone, also far outside the years of the zone database.
for (const year of [-20000, 1850, 2024, 250000]) {
  const date = new Date(year, 6, 4, 15, 5, 9);
  console.log(date.toDateString(), date.toLocaleTimeString());
}
const date = new Date(2024, 0, 31, 12);
date.getHours();
date.setMonth(6, 1);
console.log(date.toLocaleString(), Date.parse(date.toString()) === date.getTime());

// expect: Tue Jul 04 -20000 3:05:09 PM
// expect: Thu Jul 04 1850 3:05:09 PM
// expect: Thu Jul 04 2024 3:05:09 PM
// expect: Tue Jul 04 250000 3:05:09 PM
// expect: 7/1/2024, 12:00:00 PM true
