function scatter(array, step) {
  for (let i = 0; i < 4; i++) array[i * step] = i;
  return `${array.length} ${Object.keys(array).join()}`;
}
for (const step of [1, 13, 900, 5000, 1e9]) console.log(scatter([7, 7, 7], step));
