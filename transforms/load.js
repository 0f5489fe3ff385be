// jscodeshift hooks `require` to run files through Babel, which would break the compiler's ES modules.
const { Module } = require('node:module');

const hooked = { ...Module._extensions };
module.exports = require('../dist/codemod/transform.js');
