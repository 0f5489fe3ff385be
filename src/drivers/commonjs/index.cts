// What `require('mcp-aot')` gives. Node can require an ES module, but TypeScript and other tools want a file to say so.
import api = require('../../index.js');

export = api;
