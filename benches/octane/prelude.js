// Octane's zlib expects an engine shell. It names these two globals but reads no file.
if (typeof print === "undefined") globalThis.print = console.log.bind(console);
if (typeof read === "undefined") globalThis.read = (path) => { throw new Error("cannot read " + path); };
