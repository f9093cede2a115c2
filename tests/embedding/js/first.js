var order = "first";

function base() {
  return 10;
}
