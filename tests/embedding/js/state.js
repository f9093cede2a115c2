let count = 0;
let kept = [];

function next() {
  return ++count;
}

function nextLater() {
  Promise.resolve().then(next);
  return count;
}

function failLater() {
  Promise.resolve().then(() => {
    throw new Error("later");
  });
}

function keep(value) {
  kept.push(value);
}

function keptLength() {
  return kept[kept.length - 1].length;
}

function hoard() {
  try {
    for (;;) kept.push([count++, {}]);
  } finally {
    kept = null;
  }
}

function descend(depth) {
  return descend(depth + 1) + 1;
}
