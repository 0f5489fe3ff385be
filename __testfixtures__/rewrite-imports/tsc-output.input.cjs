"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
const mcp_js_1 = require("@modelcontextprotocol/sdk/server/mcp.js");
const zod_1 = require("zod");
const lib_1 = require("zod-to-json-schema");
exports.server = new mcp_js_1.McpServer({ name: "compiled", version: "1" });
exports.schemas = [zod_1.z.toJSONSchema(zod_1.z.string()), (0, lib_1.zodToJsonSchema)(zod_1.z.string())];
