// Tells which tests ask the same question: those of one file that read alike, and whose names stand for the same values.
import { cached } from '../../../program/cached.js';
import { lookUp } from '../../../program/scopes.js';
import { isReference, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { readThrough, type Write, writeAt } from '../../../program/writes.js';

interface Variable {
  /** Its number among those of its name in the file. A position would change with every edit above it. */
  ordinal: number;
  writes: Write[];
}

/** A line that says what the names stand for, and then the text. With two nodes, the test is that they are equal. */
export function questionOf(...sides: ts.Node[]): string {
  const values = sides.flatMap(mentionsIn).map(mention => {
    const { ordinal, writes } = variableOf(mention);
    const { path } = readThrough(mention);
    const earlier = writes.filter(write => write.node.end <= mention.pos && overlap(write.path, path));
    return `${ordinal}.${earlier.length}`;
  });
  return `${sides[0]!.getSourceFile().fileName} ${values.join()}\n${sides.map(side => side.getText()).join(' === ')}`;
}

function overlap(one: Write['path'], other: Write['path']): boolean {
  return one.every((key, index) => key === undefined || key === (other[index] ?? key));
}

function mentionsIn(root: ts.Node): ts.Node[] {
  const mentions: ts.Node[] = [];
  walkValues(root, node => {
    if (isReference(node) || node.kind === ts.SyntaxKind.ThisKeyword) mentions.push(node);
  });
  return mentions;
}

const mentionsByFile = new WeakMap<ts.SourceFile, Map<string, ts.Node[]>>();
const variables = new WeakMap<ts.Node, Variable>();

function variableOf(mention: ts.Node): Variable {
  if (variables.has(mention)) return variables.get(mention)!;
  const byName = cached(mentionsByFile, mention.getSourceFile(), () => {
    const groups = new Map<string, ts.Node[]>();
    for (const node of mentionsIn(mention.getSourceFile())) cached(groups, nameOf(node), () => []).push(node);
    return groups;
  });
  const byDeclaration = new Map<ts.Node | undefined, Variable>();
  for (const node of byName.get(nameOf(mention))!) {
    const variable = cached(byDeclaration, declarationOf(node), () => ({ ordinal: byDeclaration.size, writes: [] }));
    const write = writeAt(node);
    if (write) variable.writes.push(write);
    variables.set(node, variable);
  }
  return variables.get(mention)!;
}

function nameOf(mention: ts.Node): string {
  return ts.isIdentifier(mention) ? mention.text : 'this';
}

function declarationOf(mention: ts.Node): ts.Node | undefined {
  return ts.isIdentifier(mention) ? lookUp(mention.text, mention) : ts.findAncestor(mention, ts.isClassLike);
}
