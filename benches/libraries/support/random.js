// Seeded choices. They use only integer arithmetic, so every engine generates the same input.
let state = 0x2545f491;

export function below(limit) {
  state ^= state << 13;
  state ^= state >>> 17;
  state ^= state << 5;
  return (state >>> 2) % limit;
}

export const chance = (percent) => below(100) < percent;
export const pick = (choices) => choices[below(choices.length)];
export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

const WORDS = (
  "account amber basket bridge cable canvas delta engine field garden harbor island journal kernel ladder " +
  "market needle orbit packet quarry river signal timber update valley window yellow zone anchor border"
).split(" ");

export const word = () => pick(WORDS);
export const words = (count) => times(count, word).join(" ");
export const capitalize = (text) => text[0].toUpperCase() + text.slice(1);
export const sentence = () => `${capitalize(words(4 + below(9)))}.`;
