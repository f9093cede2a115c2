exports.name = "café";
