/** Sends one request to a stateless fetch handler, and gives the text of the response. */
export async function post(sdk, handler, method, params = {}) {
  const headers = { 'content-type': 'application/json', accept: 'application/json, text/event-stream' };
  let _meta;
  if (sdk === 'v2') {
    const version = '2026-07-28';
    Object.assign(
      headers,
      { 'mcp-protocol-version': version, 'mcp-method': method },
      params.name && { 'mcp-name': params.name },
    );
    _meta = {
      'io.modelcontextprotocol/protocolVersion': version,
      'io.modelcontextprotocol/clientCapabilities': {},
      'io.modelcontextprotocol/clientInfo': { name: 'bench', version: '1' },
    };
  }
  const body = JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { ...params, _meta } });
  const response = await handler.fetch(new Request('http://localhost/mcp', { method: 'POST', headers, body }));
  const text = await response.text();
  if (!text.includes('"result"') || text.includes('"isError"'))
    throw new Error(`${method} failed: ${text.slice(0, 300)}`);
  return text;
}
