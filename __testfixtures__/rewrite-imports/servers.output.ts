import {
  createMcpHandler,
  McpServer as Server,
  type ServerContext,
} from "./mcp-aot/server.js"
import { McpServer } from "./mcp-aot/server-v1.js"

export const handler = createMcpHandler(() => new Server({ name: "new", version: "1" }))
export const legacy = new McpServer({ name: "old", version: "1" })
export type Context = ServerContext
