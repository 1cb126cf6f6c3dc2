// Base letters decide first, then accents, then case.
const sorted = (words) => words.split(" ").sort((left, right) => left.localeCompare(right)).join(" ");
console.log(sorted("b A a B é E e f Ab aB ab"));
console.log(sorted("côté coté côte cote Cote øl om ok Straße strasse strast"));
console.log(sorted("a1 a_ a- a. a$ a+ a10 a2 aa a"));
console.log("e\u0301".localeCompare("\u00e9"), "a".localeCompare("a\0"));

// expect: a A ab aB Ab b B e E é f
// expect: cote Cote coté côte côté ok øl om strasse Straße strast
// expect: a a_ a- a. a+ a$ a1 a10 a2 aa
// expect: 0 0
