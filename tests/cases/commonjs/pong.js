module.exports = { seen: Object.keys(require("./ping.cjs")) };
