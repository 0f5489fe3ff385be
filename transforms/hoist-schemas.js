// Moves closed schemas out of functions, as `mcp-aot init --hoist` does.
module.exports = require('./load.js').hoistSchemas;
