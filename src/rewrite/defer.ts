// The plugin's edits, which let a closed schema be built on first use. None of them adds a line.
import type MagicString from 'magic-string';
import type { Deferrable, LazyConstant } from '../model/plan.js';

/** Modules that the plugin serves for each edited file. They look relative, so that nothing marks them external. */
export const SITES_MODULE = './mcp-aot-deferred-sites';
export const READERS_MODULE = './mcp-aot-deferred-readers';

export const builderName = ({ name }: LazyConstant): string => `${name}$build`;
export const siteName = (index: number): string => `mcpAot$site${index}`;
export const readerName = (index: number): string => `mcpAot$read${index}`;

/** The constants of other files that a file's deferred schemas read, in the order of their readers. */
export function foreignConstants(deferrables: Deferrable[]): LazyConstant[] {
  const all = deferrables.flatMap(({ file, mentions }) =>
    mentions.map(({ constant }) => constant).filter(constant => constant.file !== file),
  );
  return [...new Set(all)];
}

/** `deferrables` are all in this file. `importAt` is where an import may go. */
export function deferSchemas(code: MagicString, deferrables: Deferrable[], importAt: number): void {
  const readers = new Map(foreignConstants(deferrables).map((constant, index) => [constant, readerName(index)]));
  const kept = new Set<string>();
  deferrables.forEach(({ receiver, method, expression, shorthand, mentions }, index) => {
    for (const { start, end, constant, isShorthand } of mentions) {
      const name = code.original.slice(start, end);
      if (readers.has(constant)) kept.add(name);
      code.update(start, end, `${isShorthand ? `${name}: ` : ''}${readers.get(constant) ?? builderName(constant)}()`);
    }
    const opening = `${shorthand ? `${shorthand}: ` : ''}${siteName(index)}(${receiver}, '${method}', () => (`;
    code.prependRight(expression.start, opening).appendLeft(expression.end, '))');
  });
  code.appendLeft(
    importAt,
    `import { ${deferrables.map((_, index) => siteName(index)).join(', ')} } from '${SITES_MODULE}'; `,
  );
  if (readers.size === 0) return;
  // Last, and with the old imports still in use, so that modules load in the same order as before.
  code.append(`\nimport { ${[...readers.values()].join(', ')} } from '${READERS_MODULE}';`);
  code.append(`\nconst mcpAot$keep = () => [${[...kept].join(', ')}];\n`);
}

/**
 * The constant keeps its real value for any code that names it. Deferred schemas call the builder instead, so if
 * nothing else is left to name the constant, the bundler drops it and nothing is built at load.
 */
export function buildOnFirstUse(code: MagicString, constant: LazyConstant, isExported: boolean): void {
  const builder = builderName(constant);
  const cache = `${constant.name}$built`;
  const opening = `/* @__PURE__ */ ${builder}(); var ${cache}; ${isExported ? 'export ' : ''}function ${builder}() { return ${cache} ??= (`;
  code.prependRight(constant.initializer.start, opening).appendLeft(constant.initializer.end, '); }');
}
