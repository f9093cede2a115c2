exports.before = 1;
exports.seen = require("./pong").seen;
exports.after = 2;
