import automatic from "./modules/automatic.js";
import classic from "./modules/classic.jsx";

for (const element of [...automatic, classic]) console.log(JSON.stringify(element));
