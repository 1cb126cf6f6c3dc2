// The bundler substitutes these exports for the globals of the same names, so that a library sees the same
// host in every engine and cannot take a path that only Node or Bun offers.
export const process = undefined;
export const Buffer = undefined;
export const performance = undefined;

// React's streaming renderer constructs these as it loads. Rendering to a string uses neither.
export class TextEncoder {
  encode(text) { return text; }
}
export class MessageChannel {
  port1 = {};
  port2 = {};
}
