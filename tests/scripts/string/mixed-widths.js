// A slice of a UTF-16 string may hold only Latin-1 characters, and is then equal to the narrow string.
const narrow = "The quick brown fox, the lazy dog";
const wide = ("\u0100" + narrow).slice(1);
console.log(("> " + narrow).indexOf(wide), ("> " + wide).lastIndexOf(narrow), narrow.includes("\u0154"));
console.log(wide.toUpperCase() === narrow.toUpperCase(), wide.split(", ").join("|"), wide.replaceAll("o", "\u014d"));
console.log("\u00ff\u00b5\u00df".toUpperCase(), "\u0391\u03a3 \u03a3".toLowerCase());
console.log(JSON.stringify(["a\ud800b".toUpperCase(), "e\u0301\udc00e\u0301".normalize()]));

// expect: 2 2 false
// expect: true The quick brown fox|the lazy dog The quick brōwn fōx, the lazy dōg
// expect: ŸΜSS ας σ
// expect: ["A\ud800B","é\udc00é"]
