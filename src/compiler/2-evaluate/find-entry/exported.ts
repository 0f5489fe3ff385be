// The export that is likeliest to give a server when it is called with nothing but what an entry has.
import { HANDLER_FACTORIES } from '../../../adapters/index.js';
import { type Export, exportsOf } from '../../../program/exports.js';
import { filesMentioning } from '../../../program/members.js';
import { initializerOf, Program } from '../../../program/program.js';
import { lookUp } from '../../../program/scopes.js';
import { calleeName, dottedName, isFunction, keyText, runtimeParameters, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import type { Project } from '../../../project/project.js';

interface Kind {
  /** A file with none of these has no such export, and need not be parsed. */
  words: string[];
  fits: (name: string, value: ts.Node) => boolean;
}

/** The likeliest first. */
const KINDS: Kind[] = [
  {
    words: ['Server'],
    fits: (name, value) => /^(create|build|make|get|new|setup)\w*Server$/.test(name) && needsNoArgument(value),
  },
  { words: ['POST'], fits: name => name === 'POST' },
  {
    words: [...HANDLER_FACTORIES, 'McpServer'],
    fits: (_, value) =>
      isHandler(value) || (ts.isNewExpression(value) && /\bMcpServer$/.test(dottedName(value.expression) ?? '')),
  },
  {
    words: ['fetch'],
    fits: (name, value) =>
      name === 'default' &&
      ts.isObjectLiteralExpression(value) &&
      value.properties.some(member => keyText(member.name) === 'fetch'),
  },
  {
    words: ['Tools'],
    fits: (name, value) =>
      /^register\w*Tools$/.test(name) && isFunction(value) && runtimeParameters(value).length === 1,
  },
];

export function likeliestExport(project: Project, files: string[]): { file: string; name: string } | undefined {
  const program = new Program(project, () => undefined);
  for (const { words, fits } of KINDS) {
    for (const file of filesMentioning(program, words, files)) {
      const [name] =
        [...exportsOf(program.source(file)).named].find(([own, entry]) => {
          const value = valueOf(entry);
          return value && fits(own, value);
        }) ?? [];
      if (name) return { file, name };
    }
  }
  return undefined;
}

/** Only the file itself is read, so that a neighbour which does not parse cannot stop the search. */
function valueOf(entry: Export): ts.Node | undefined {
  if (entry.kind === 'from') return undefined;
  const declaration = ts.isIdentifier(entry.node) ? lookUp(entry.node.text, entry.node) : entry.node;
  const initializer = declaration && initializerOf(declaration);
  return initializer ? unwrap(initializer) : declaration;
}

function needsNoArgument(value: ts.Node): boolean {
  if (!isFunction(value)) return false;
  const [first] = runtimeParameters(value);
  return !first || !!(first.questionToken ?? first.initializer);
}

function isHandler(value: ts.Node): boolean {
  return ts.isCallExpression(value) && HANDLER_FACTORIES.includes(keyText(calleeName(value)) ?? '');
}
