// Only a training run can tell what these objects are, since they pass through a Map.
function Box(width) {
  this.width = width;
  if (width > 0) this.height = width + 1;
}

function area(boxes) {
  let total = 0;
  for (let index = 0; index < boxes.length; index++) {
    total += boxes[index].width * boxes[index].height;
  }
  return total;
}

const shelves = new Map([["top", [new Box(1), new Box(2), new Box(3)]]]);
shelves.set("odd", [new Box(0.5), { height: "2", width: 4 }]);
let sum = 0;
for (let round = 0; round < 100; round++) sum += area(shelves.get(process.argv[2] ?? "top"));
console.log(sum);
