(function (root, factory) {
  if (typeof module === "object" && typeof module.exports === "object") factory(require, exports);
  else if (typeof define === "function" && define.amd) define(["require", "exports"], factory);
  else factory(null, (root.umd = {}));
})(this, function (require, exports) {
  exports.first = require("./counter.cjs").next();
});
