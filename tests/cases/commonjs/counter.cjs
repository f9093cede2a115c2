var count = 0;
sloppy = this === exports;
exports.next = function () { return ++count; };
exports.sloppy = sloppy;
exports["late" + "r"] = "found by asking";
if (count === 0) return;
exports.unreached = true;
