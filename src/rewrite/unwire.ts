// The reverse of wire.ts.
import type MagicString from 'magic-string';
import { REPLACED } from '../adapters/index.js';
import type { Span } from '../model/location.js';
import type { FileWiring } from '../model/wiring.js';
import { wholeLines } from './text-style.js';

export function unwire(code: MagicString, { connections, helperImports }: FileWiring): void {
  const text = code.original;
  const removeLines = (span: Span): void => {
    const { start, end } = wholeLines(text, span);
    code.remove(start, end);
  };
  helperImports.forEach(removeLines);
  for (const connection of connections.filter(({ isWired }) => isWired)) {
    if (connection.kind === 'statement' || connection.kind === 'table') removeLines(connection.statement!);
    else if (connection.kind === 'wrap') {
      code.remove(connection.call!.start, connection.target.start).remove(connection.target.end, connection.call!.end);
    } else if (
      !helperImports.some(({ start, end }) => start <= connection.specifier.start && connection.specifier.end <= end)
    ) {
      code.update(connection.specifier.start + 1, connection.specifier.end - 1, REPLACED[connection.replaced]!);
      removePrecompileName(code, connection.specifier);
    }
  }
}

/** `precompile` may be imported along with McpServer, but the SDK has no such export. */
function removePrecompileName(code: MagicString, specifier: Span): void {
  const names = /\{[^{}]*\}\s*(from|=\s*require\()\s*$/.exec(code.original.slice(0, specifier.start));
  const name = names && /,\s*precompile\b(\s*(as|:)\s*\w+)?|\bprecompile\b(\s*(as|:)\s*\w+)?\s*,\s*/.exec(names[0]);
  if (name) code.remove(names.index + name.index, names.index + name.index + name[0].length);
}
