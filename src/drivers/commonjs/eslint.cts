// What `require('mcp-aot/eslint')` gives: the plugin itself, and as `default` for compiled `import` statements.
import plugin = require('../eslint/index.js');

export = Object.assign(plugin.default, { default: plugin.default });
