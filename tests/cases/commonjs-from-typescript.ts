// Outside a package of type "module", a default import honours `__esModule`, as it does under tsc and bundlers.
import marked from "./commonjs/marked.cjs";
import * as all from "./commonjs/counter.cjs";
import counter, { later } from "./commonjs/counter.cjs";
import scale = require("./commonjs/typed.cjs");

console.log(marked, counter.next(), later, scale(10), all.later === later);
