import * as tidy from "tidy";
import * as half from "./modules/half-used.mjs";
import * as receiver from "./modules/receiver.mjs";

half.add();
console.log(tidy.used(), half.count, receiver.tell(), tidy.told);
try {
  receiver.secret++;
} catch (error) {
  console.log(error.name);
}
