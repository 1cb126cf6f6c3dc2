// Runs that need no change are copied whole, at either width.
const text = "plain \u00e9\u20ac\u{1f600}/end";
console.log(encodeURIComponent(text), escape(text));
console.log(decodeURI(`\u0100${encodeURIComponent(text)}`), unescape(`%u12%zz${escape(text)}%`));
for (const bad of ["%", "%C0%80", "%E2%82", "%E2x82%AC", "%ED%A0%80", "%FF"]) {
  try { console.log(decodeURIComponent(bad)); } catch (error) { console.log(bad, error.name); }
}

// expect: plain%20%C3%A9%E2%82%AC%F0%9F%98%80%2Fend plain%20%E9%u20AC%uD83D%uDE00/end
// expect: Āplain é€😀%2Fend %u12%zzplain é€😀/end%
// expect: % URIError
// expect: %C0%80 URIError
// expect: %E2%82 URIError
// expect: %E2x82%AC URIError
// expect: %ED%A0%80 URIError
// expect: %FF URIError
