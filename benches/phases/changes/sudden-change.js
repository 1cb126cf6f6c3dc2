// A feed of mixed sensors is replaced at one stroke: layout, number kind and callback all change together.
function weigh(readings, scale) {
  let sum = 0;
  for (let i = 0; i < readings.length; i++) sum += scale(readings[i].value) - readings[i].offset;
  return sum;
}
const feed = (make) => Array.from({ length: 2000 }, (_, i) => make(i));
const analog = feed((i) => ({ ["sensor" + (i % 8)]: true, value: i + 0.5, offset: 0.25 }));
const digital = feed((i) => ({ offset: i % 3, value: i % 256 }));
const halve = (value) => value / 2, double = (value) => value << 1;
var scenario = { history: [() => weigh(analog, halve)], steady: () => weigh(digital, double) };
