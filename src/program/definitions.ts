// Finds where a tool is defined when only its name is known, as for one that a running server has listed.
import type { Location } from '../model/location.js';
import type { Project } from '../project/project.js';
import { cached } from './cached.js';
import { parseSource } from './parse.js';
import { isModuleLevel, scopeOf } from './scopes.js';
import { accessedName, isAssignment, keyText, rewrap, unwrap, walkValues } from './syntax.js';
import { ts } from './typescript.js';

/** How much a place looks like the definition of the tool whose name is written there. */
const RANKS = { mentioned: 0, constant: 1, key: 2, firstArgument: 3, name: 4, nameBesideSchema: 5 } as const;
const BESIDE_A_NAME = new Set([
  'description',
  'inputSchema',
  'parameters',
  'schema',
  'arguments',
  'uri',
  'uriTemplate',
]);

interface Mention {
  node: ts.Node;
  rank: number;
}

interface Index {
  /** The best mention of each string and key. */
  texts: Map<string, Mention>;
  /** The same for each constant, by its last identifier, where it is given as a name. */
  constants: Map<string, Mention>;
}

const indexes = new WeakMap<ts.SourceFile, Index>();

/** Whether a source has this text as a string or a key. */
export function isWrittenIn(project: Project, text: string): boolean {
  return bestMention(project, text, 'texts') !== undefined;
}

/** With `fields`, the place of the deepest of them that is written inside the definition. */
export function definitionOf(project: Project, name: string, fields: string[] = []): Location | undefined {
  const written = bestMention(project, name, 'texts');
  const holder = written?.rank === RANKS.constant ? keyText(holderOf(written.node)?.name) : undefined;
  const found = (holder === undefined ? undefined : bestMention(project, holder, 'constants')) ?? written;
  if (!found || found.rank === RANKS.mentioned) return undefined;
  let node = found.node;
  let scope = found.rank === RANKS.key ? node : node.parent;
  for (const field of fields) {
    const member = memberIn(scope, field);
    if (!member) break;
    scope = node = member;
  }
  const source = node.getSourceFile();
  const { line, character } = source.getLineAndCharacterOfPosition(node.getStart());
  return { file: project.relative(source.fileName), line: line + 1, column: character + 1 };
}

function bestMention(project: Project, text: string, table: keyof Index): Mention | undefined {
  let best: Mention | undefined;
  for (const file of project.sources.filter(source => project.read(source).includes(text))) {
    const source = parseSource(file, project.read(file), project.relative(file));
    const mention = cached(indexes, source, () => indexOf(source))[table].get(text);
    if (mention && mention.rank > (best?.rank ?? -1)) best = mention;
  }
  return best;
}

function indexOf(source: ts.SourceFile): Index {
  const index: Index = { texts: new Map(), constants: new Map() };
  const note = (table: keyof Index, text: string | undefined, mention: Mention): void => {
    if (text !== undefined && mention.rank > (index[table].get(text)?.rank ?? -1)) index[table].set(text, mention);
  };
  walkValues(source, node => {
    if (ts.isPropertyAssignment(node)) {
      const value = unwrap(node.initializer);
      const isDefinition = ts.isObjectLiteralExpression(value) || ts.isCallExpression(value);
      note('texts', keyText(node.name), { node, rank: isDefinition ? RANKS.key : RANKS.mentioned });
    } else if (ts.isStringLiteralLike(node)) note('texts', node.text, mentionAt(node));
    else if (ts.isIdentifier(node) || ts.isPropertyAccessExpression(node)) {
      const mention = mentionAt(node);
      if (mention.rank >= RANKS.firstArgument) note('constants', accessedName(node) ?? keyText(node), mention);
    }
  });
  return index;
}

function mentionAt(expression: ts.Expression): Mention {
  const node = rewrap(expression);
  const { parent } = node;
  const holder = holderOf(node);
  if (holder && keyText(holder.name) === 'name') {
    const siblings: readonly ts.NamedDeclaration[] = ts.isPropertyAssignment(holder) ? holder.parent.properties : [];
    const hasSchema = siblings.some(({ name }) => BESIDE_A_NAME.has(keyText(name) ?? ''));
    return { node: holder, rank: hasSchema || ts.isPropertyDeclaration(holder) ? RANKS.nameBesideSchema : RANKS.name };
  }
  if (isAssignment(parent) && parent.right === node && accessedName(parent.left) === 'name')
    return { node, rank: RANKS.name };
  const args = ts.isCallExpression(parent) || ts.isNewExpression(parent) ? (parent.arguments ?? []) : [];
  if (args[0] === node && args.length > 1) return { node, rank: RANKS.firstArgument };
  // A module may be one tool, with a constant for each of its members.
  const isOfModule =
    holder &&
    ts.isVariableDeclaration(holder) &&
    isModuleLevel(holder) &&
    /^(name|method)$/.test(holder.name.getText());
  if (isOfModule && [...BESIDE_A_NAME].some(name => scopeOf(node.getSourceFile()).has(name)))
    return { node, rank: RANKS.name };
  return { node, rank: holder ? RANKS.constant : RANKS.mentioned };
}

/** The variable, property, field or enum member whose value the node is. */
function holderOf(expression: ts.Node): ts.NamedDeclaration | undefined {
  const node = rewrap(expression);
  const { parent } = node;
  const canHold =
    ts.isVariableDeclaration(parent) ||
    ts.isPropertyAssignment(parent) ||
    ts.isPropertyDeclaration(parent) ||
    ts.isEnumMember(parent);
  return canHold && parent.initializer === node ? parent : undefined;
}

/** The least deeply nested one. */
function memberIn(scope: ts.Node, key: string): ts.Node | undefined {
  const queue = [scope];
  for (const node of queue) {
    if (node !== scope && ts.isPropertyAssignment(node) && keyText(node.name) === key) return node;
    node.forEachChild(child => void queue.push(child));
  }
  return undefined;
}
