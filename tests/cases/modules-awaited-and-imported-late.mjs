import { ready } from "./modules/slow.mjs";
import anonymous from "./modules/quick.mjs";
import * as barrel from "./modules/barrel.mjs";
import data from "./modules/data.json" with { type: "json" };

console.log(ready, anonymous.name, Object.keys(barrel).join(), barrel.slow.ready, Object.keys(data).join());
try {
  ready = false;
} catch (error) {
  console.log(error.name, Reflect.set(barrel, "first", 2));
}

const folder = "./modules/";
console.log((await import(`${folder}barrel.mjs`)) === barrel, import.meta === import.meta);
for (let i = 0; i < 2; i++) await import("./modules/throws.mjs").catch(error => console.log(error.message));
