class Shape {
  static count = 0;
  #id = ++Shape.count;
  get id() {
    return this.#id;
  }
  area() {
    return 0;
  }
  static owns(value) {
    return #id in value;
  }
}
class Rectangle extends Shape {
  constructor(width, height) {
    super();
    this.width = width;
    this.height = height;
    this.kind = new.target.name;
  }
  area() {
    return super.area() + this.width * this.height;
  }
}
class Square extends Rectangle {
  constructor(side) {
    super(side, side);
  }
}

let area = 0;
let last;
for (let i = 0; i < 3000; i++) {
  last = i % 3 ? new Rectangle(i, 2) : new Square(i / 2);
  area += last.area();
}
console.log(area, last.id, last.kind, new Square(1).kind); // expect: 754875375 3000 Rectangle Square
console.log(Shape.owns(last), Shape.owns({}), last instanceof Shape, last instanceof Square);
// expect: true false true false

Shape.prototype.area = () => 1000;
console.log(last.area()); // expect: 6998

function Plain(result) {
  this.made = true;
  return result;
}
for (let i = 0; i < 3000; i++) new Plain(i);
console.log(new Plain(1), new Plain([1])); // expect: Plain { made: true } [ 1 ]

try {
  Square(1);
} catch (error) {
  console.log(error.name); // expect: TypeError
}
