import { completable } from "@modelcontextprotocol/sdk/server/completable.js";
import { McpServer, ResourceTemplate } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const text = (value: unknown) => ({ content: [{ type: "text" as const, text: JSON.stringify(value) }] });
const unused = () => Promise.reject(new Error("not called"));

function createServer(): McpServer {
  const server = new McpServer({ name: "v1-overloads", version: "1.0.0" });
  server.tool("bare", () => text(1));
  server.tool("described", "Has a description.", () => text(2));
  server.tool("annotated", { readOnlyHint: true }, () => text(3));
  server.tool("described_annotated", "Both.", { readOnlyHint: true }, () => text(4));
  server.tool("empty", {}, () => text(5));
  server.tool("shape", { word: z.string() }, ({ word }) => text(word.length));
  server.tool("described_shape", "A shape.", { tags: z.array(z.string()).default([]) }, ({ tags }) => text(tags));
  server.tool("shape_annotated", { size: z.number() }, { idempotentHint: true }, ({ size }) => text(size + 1));
  server.tool("everything", "All of them.", { on: z.boolean() }, { title: "Everything" }, ({ on }) => text(!on));

  const sum = server.registerTool(
    "sum",
    { inputSchema: z.object({ values: z.array(z.number()) }).strict(), outputSchema: { total: z.number() } },
    ({ values }) => ({ content: [], structuredContent: { total: values.reduce((a, b) => a + b, 0) } }),
  );
  server.tool("widen", () => {
    sum.update({ paramsSchema: { values: z.array(z.coerce.number()) } });
    return text("widened");
  });
  server.experimental.tasks.registerToolTask(
    "slow",
    { description: "A task.", inputSchema: { seconds: z.number().positive() } },
    { createTask: unused, getTask: unused, getTaskResult: unused },
  );
  server.prompt("greet", { name: completable(z.string(), start => [`${start}da`]) }, ({ name }) => ({
    messages: [{ role: "user", content: { type: "text", text: name } }],
  }));
  server.resource("note", new ResourceTemplate("note://{id}", { list: undefined }), () => ({ contents: [] }));
  return server;
}

type Handler = (...args: unknown[]) => Promise<{ tools: { inputSchema: Record<string, unknown> }[] }>;

// Some servers edit what the SDK lists.
const server = createServer();
const handlers = (server.server as unknown as { _requestHandlers: Map<string, Handler> })._requestHandlers;
const list = handlers.get("tools/list")!;
let round = 0;
handlers.set("tools/list", async (...args) => {
  const result = await list(...args);
  round++;
  for (const { inputSchema } of result.tools) if (inputSchema["$schema"]) inputSchema[`x-round-${round}`] = true;
  return result;
});
await server.connect(new StdioServerTransport());
