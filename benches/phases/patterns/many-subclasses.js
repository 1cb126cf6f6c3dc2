// One inherited method meets ever more subclasses, up to 100. The clean twin meets all of them from the start.
class Widget {
  constructor(i) { this.width = i % 40; this.height = i % 30; }
  area() { return this.width * this.height; }
}
const subclasses = Array.from({ length: 100 }, () => class extends Widget {});
function covered(widgets) {
  let sum = 0;
  for (let i = 0; i < widgets.length; i++) sum = (sum + widgets[i].area()) | 0;
  return sum;
}
function screen(kinds) {
  const widgets = Array.from({ length: 1000 }, (_, i) => new subclasses[i % kinds](i));
  return () => covered(widgets);
}
var scenario = { history: [1, 2, 3, 4, 8, 16, 32, 64].map(screen), steady: screen(100) };
