#!/usr/bin/env node
module.exports = `a
b`;
