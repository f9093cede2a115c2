module.exports = !module.parent;
