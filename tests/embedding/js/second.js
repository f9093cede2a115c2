order += " second";

function describe() {
  return `${order} ${base()}`;
}
