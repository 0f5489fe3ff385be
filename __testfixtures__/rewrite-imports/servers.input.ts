import {
  createMcpHandler,
  McpServer as Server,
  type ServerContext,
} from "@modelcontextprotocol/server"
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js"

export const handler = createMcpHandler(() => new Server({ name: "new", version: "1" }))
export const legacy = new McpServer({ name: "old", version: "1" })
export type Context = ServerContext
