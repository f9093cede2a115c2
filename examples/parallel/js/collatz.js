function stepsToOne(n) {
  let steps = 0;
  for (; n !== 1; steps++) n = n % 2 === 0 ? n / 2 : 3 * n + 1;
  return steps;
}

function fillSteps(steps, first) {
  for (let i = 0; i < steps.length; i++) steps[i] = stepsToOne(first + i);
}
