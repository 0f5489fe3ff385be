"use strict";
Object.defineProperty(exports, "__esModule", { value: true });
const mcp_js_1 = require("./mcp-aot/server-v1.cjs");
const zod_1 = require("zod");
const lib_1 = require("./mcp-aot/zod-to-json-schema.cjs");
const { precompiled } = require("./mcp-aot/precompile.cjs");
exports.server = new mcp_js_1.McpServer({ name: "compiled", version: "1" });
exports.schemas = [precompiled(zod_1.z.toJSONSchema)(zod_1.z.string()), (0, lib_1.zodToJsonSchema)(zod_1.z.string())];
