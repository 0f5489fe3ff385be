// Which transports a project's code uses. Only over HTTP is a server built again for each request.
import { packageName } from '../adapters/index.js';
import { HTTP_PACKAGES, type Transport, TRANSPORT_EXPORTS, TRANSPORT_OPTION } from '../adapters/transports.js';
import { cached } from './cached.js';
import type { Program } from './program.js';
import { accessedName, isReference, keyText, literalText, propertyValue, walkValues } from './syntax.js';
import { ts } from './typescript.js';

const WORDS = [...TRANSPORT_EXPORTS.keys(), TRANSPORT_OPTION];

const known = new WeakMap<Program, Set<Transport>>();

/** Empty where the project leaves the choice to whoever imports it. */
export function transportsOf(program: Program): ReadonlySet<Transport> {
  return cached(known, program, () => {
    const { project } = program;
    const found = new Set<Transport>();
    for (const file of project.sources) {
      if (project.specifiers(file).some(specifier => HTTP_PACKAGES.has(packageName(specifier)))) found.add('http');
      // A file that lacks the words cannot mention them, and need not be parsed.
      if (!WORDS.some(word => project.read(file).includes(word))) continue;
      walkValues(program.source(file), node => {
        const transport = transportAt(program, node);
        if (transport) found.add(transport);
      });
    }
    return found;
  });
}

export function isStdioOnly(program: Program): boolean {
  const transports = transportsOf(program);
  return transports.has('stdio') && transports.size === 1;
}

function transportAt(program: Program, node: ts.Node): Transport | undefined {
  if (ts.isObjectLiteralElementLike(node) && keyText(node.name) === TRANSPORT_OPTION)
    return literalText(propertyValue(node)) === 'stdio' ? 'stdio' : 'http';
  const isImported = ts.isImportSpecifier(node) && !ts.isTypeOnlyImportDeclaration(node);
  const mention = isImported
    ? node.name
    : isReference(node) || accessedName(node)
      ? (node as ts.Expression)
      : undefined;
  return mention && TRANSPORT_EXPORTS.get(program.packageOf(mention)?.path.at(-1) ?? '');
}
