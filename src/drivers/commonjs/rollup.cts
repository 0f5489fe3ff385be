// What `require('mcp-aot/rollup')` gives: the function itself, and as `default` for compiled `import` statements.
import plugin = require('../bundlers/rollup.js');

function mcpAot(options?: plugin.Options): ReturnType<typeof plugin.default> {
  return plugin.default(options);
}
mcpAot.default = mcpAot;

export = mcpAot;
