// Small servers in a short notation, and the presence of each of their tools.
import { registrationsOf } from './evaluation.js';

export const SDK = "import { McpServer } from '@modelcontextprotocol/server';\n";
export const BUILD = "const server = new McpServer({ name: 'a', version: '1' });\n";
export const START = '\nawait server.connect(transport);';
export const program = (body, before = '') => SDK + before + BUILD + body + START;
/** `@name` stands for a registration, and `@(code)` for one whose name is computed. */
export const expand = text =>
  text.replaceAll(
    /@(?:(\w+)(?![\w/])|\((.*?)\))/g,
    (_, name, code) => `server.registerTool(${code ?? `'${name}'`}, {}, () => {})`,
  );

export async function presences(files) {
  const sources = Object.entries(typeof files === 'string' ? { 'main.ts': files } : files);
  const found = await registrationsOf(Object.fromEntries(sources.map(([name, text]) => [`src/${name}`, expand(text)])));
  const byName = {};
  for (const { name, presence = 'always', conditions } of found)
    if (name && (byName[name] ?? 'absent') === 'absent')
      byName[name] = conditions?.map(({ text }) => text).join(' & ') ?? presence;
  return byName;
}
