function twice() {
  return 2 * late;
}
console.log('before');
console.log(twice());
const late = 1;
