// Points imports at the generated folder, as `mcp-aot init` does.
module.exports = require('./load.js').rewriteImports;
