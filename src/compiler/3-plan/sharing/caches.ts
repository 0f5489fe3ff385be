// Decides which schemas are kept where they are written. The holes are guarded at run time (skeleton.ts), so all that
// is left to ask is whether several requests may hold the one instance.
import type { Span } from '../../../model/location.js';
import type { Cache, Hole } from '../../../model/plan.js';
import type { Analysis } from '../../../program/analysis.js';
import { originsOf } from '../../../program/origins.js';
import { accessedName, hasModifier, isFunction, keyText, spanOf, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { zodMethod } from '../../../program/zod-api.js';
import { hashOfText } from '../../../project/text-file.js';
import { isIgnored } from '../directives.js';
import type { HoleNode, Skeleton, Skeletons } from './skeleton.js';

export interface FileCaches {
  caches: Cache[];
  validators: Span[];
}

export class CachePlanner {
  private readonly analysis: Analysis;
  private readonly skeletons: Skeletons;
  private listsRepeatsAlike: boolean | undefined;

  constructor(analysis: Analysis, skeletons: Skeletons) {
    this.analysis = analysis;
    this.skeletons = skeletons;
  }

  plan(file: string): FileCaches {
    const { program, sources } = this.analysis;
    const source = program.source(file);
    const found: FileCaches = { caches: [], validators: [] };
    const prefix = hashOfText(program.project.relative(file)).slice(0, 7);
    let count = 0;

    const toCache = ({ node, holes, parts }: Skeleton): Cache => ({
      id: prefix + (count++).toString(36),
      expression: spanOf(node),
      holes: holes.map(toHole),
      parts: holes.length > 0 ? parts.map(toCache) : [],
    });
    const constants = new Map<ts.Node, Cache>();
    const search = (root: ts.Node): void =>
      walkValues(root, node => {
        if (!ts.isCallExpression(node)) return true;
        if (isIgnored(node)) return false;
        if (!runsAgain(node)) return true;
        const signature = sources.signatureOf(node);
        if (signature?.listsArgument && node.arguments.length === 1) found.validators.push(spanOf(node.expression));
        // A schema that is used on the spot, as in `z.string().parse(text)`, is no tool's.
        if (
          signature?.gives === 'data' &&
          zodMethod(accessedName(unwrap(node.expression)) ?? '') &&
          !program.packageOf(node.expression)
        )
          return false;
        const skeleton = this.skeletons.ofCall(node);
        if (!skeleton || !this.mayShare(skeleton)) return true;
        for (const hole of skeleton.holes) search(hole.node);
        const cache = toCache(skeleton);
        found.caches.push(cache);
        if (cache.holes.length === 0) constants.set(node, cache);
        return false;
      });
    search(source);
    return { ...found, caches: withWholeShapes(found.caches, constants) };
  }

  /**
   * Nobody may be able to edit it. And a helper that one root calls twice would give it one instance for two fields,
   * which zod 3 lists as a `$ref`, and zod 4 only if it is asked to.
   */
  private mayShare({ node, holes, isShareable, zods }: Skeleton): boolean {
    if (!isShareable || holes.some(hole => this.isEdited(hole))) return false;
    this.listsRepeatsAlike ??= this.analysis.members.named('reused').definitions.length === 0;
    const isZod4 = zods.length > 0 && zods.every(({ version }) => version.major === 4);
    return (
      this.analysis.destinations.of(node, 'schema', { mayRepeat: isZod4 && this.listsRepeatsAlike }).kind ===
      'contained'
    );
  }

  /**
   * The guard of a hole is not enough where the project edits the value. zod copies from a schema, as `extend` does its
   * fields, and it reads an array or a raw shape that it has kept only later, when the guard has already passed.
   */
  private isEdited({ node, guard }: HoleNode): boolean {
    const { sources, destinations } = this.analysis;
    return originsOf(this.analysis, node).some(origin => {
      const isKept = guard === 'i' && (ts.isArrayLiteralExpression(origin) || ts.isObjectLiteralExpression(origin));
      const sharing = isKept ? 'container' : sources.isSchema(origin) && 'schema';
      return sharing && destinations.of(origin, sharing).kind === 'edited';
    });
  }
}

/** A raw shape whose fields are all constant takes one look-up and a copy, in place of a look-up for each field. */
function withWholeShapes(caches: Cache[], constants: Map<ts.Node, Cache>): Cache[] {
  const replaced = new Map<Cache, Cache[]>();
  for (const shape of new Set([...constants.keys()].map(node => node.parent.parent))) {
    if (!ts.isObjectLiteralExpression(shape) || shape.properties.length < 2) continue;
    const fields = shape.properties.map(property =>
      ts.isPropertyAssignment(property) &&
      !ts.isComputedPropertyName(property.name) &&
      keyText(property.name) !== '__proto__'
        ? constants.get(property.initializer)
        : undefined,
    );
    if (!fields.every(field => field !== undefined)) continue;
    for (const field of fields) replaced.set(field, []);
    replaced.set(fields[0]!, [{ ...fields[0]!, expression: spanOf(shape), isShape: true }]);
  }
  return caches.flatMap(cache => replaced.get(cache) ?? cache);
}

/** Code in a function runs again for the next request, and so does the initializer of an instance's field. */
function runsAgain(node: ts.Node): boolean {
  const isField = (above: ts.Node): boolean =>
    ts.isPropertyDeclaration(above) && !hasModifier(above, ts.SyntaxKind.StaticKeyword);
  return ts.findAncestor(node, above => isFunction(above) || isField(above)) !== undefined;
}

export function toHole({ node, guard }: HoleNode): Hole {
  return { ...spanOf(node), guard, isShorthand: ts.isShorthandPropertyAssignment(node.parent) || undefined };
}
