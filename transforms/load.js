// jscodeshift sends every file that is required through Babel. The compiler is ready to run, so it is loaded past that.
const { readFileSync } = require('node:fs');

const babel = require.extensions['.js'];
require.extensions['.js'] = (module, file) => module._compile(readFileSync(file, 'utf8'), file);
try {
  module.exports = require('../dist/drivers/codemod/transform.js');
} finally {
  require.extensions['.js'] = babel;
}
