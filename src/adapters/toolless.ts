/** Packages that are handed a server only to serve or to observe it. Any other may add tools that we cannot see. */
export const TOOLLESS_PACKAGES =
  /^(node:|@modelcontextprotocol\/|@sentry\/|@opentelemetry\/|@hono\/mcp$|agents$|mcp-proxy$)/;
