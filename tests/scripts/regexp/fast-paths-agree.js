// Each method gives the same answer on a plain RegExp as on a subclass, which takes the general path.
class General extends RegExp {}
const patterns = [["", "g"], ["", "gu"], ["a*", "g"], ["(a)|(?<b>b)", "g"], ["(?<b>.)", "y"], ["a|,", "gy"], ["(,)?$", "m"]];
const subjects = ["", "aab,a", "a\u{1f600}b,\nb"];
const operations = [
  (text, regexp) => text.match(regexp),
  (text, regexp) => text.search(regexp),
  (text, regexp) => [text.split(regexp), text.split(regexp, 2)],
  (text, regexp) => text.replace(regexp, "[$1|$02|$<b>|$&|$`|$'|$$|$3|$<]"),
  (text, regexp) => text.replace(regexp, (...parts) => JSON.stringify(parts)),
  (text, regexp) => [...regexp[Symbol.matchAll](text)].map((match) => [match.index, ...match]),
];
let compared = 0;
for (const [source, flags] of patterns) {
  for (const text of subjects) {
    for (const operation of operations) {
      const [fast, general] = [RegExp, General].map((Class) => {
        const regexp = new Class(source, flags);
        regexp.lastIndex = 1;
        return JSON.stringify([operation(text, regexp), regexp.lastIndex]);
      });
      if (fast !== general) console.log(source, flags, text, fast, general);
      compared++;
    }
  }
}
console.log(compared);

// expect: 126
