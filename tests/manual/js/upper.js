process.argv[2] = 'js/rules.js';

const fs = require('fs');
console.log(fs.readFileSync(process.argv[2], 'utf8').toUpperCase());
