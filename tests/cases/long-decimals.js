// A number is read from a wide string of any length without copying all of it.
const wide = (text) => ("€" + text + " ".repeat(30)).slice(1);
const half = "1.00000000000000011102230246251565404236316680908203125";
const texts = ["0", "-0", "+.5", "5.", "-12.50e-1", "000.00120E+3", "1e400", "1e-400", "0e999999999999999999999", "5e-324",
  "1" + "0".repeat(5000) + "e-5000", "0." + "0".repeat(5000) + "7e5001", half, half + "0".repeat(3000),
  half + "0".repeat(3000) + "1", "9".repeat(308), "9".repeat(309), "1e-99999999999999999999"];
for (const text of texts) console.log(Number(wide(text)), parseFloat(wide(text + "e")), Number(text));
