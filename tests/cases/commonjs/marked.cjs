"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
exports.default = "the default";
function __exportStar(from, to) { Object.assign(to, from); }
__exportStar(require("./counter.cjs"), exports);
