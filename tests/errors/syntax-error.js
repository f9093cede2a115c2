function area(width, height) {
  return width * ;
}
