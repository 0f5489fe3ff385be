// Decides which schemas are kept for the next request. The runtime guards their holes, so what is left to ask is whether
// several requests may hold the one instance, and whether a hole's value could change once it has passed its guard.
import type { Span } from '../../../model/location.js';
import type { Cache, Hole, RecipeEdit } from '../../../model/plan.js';
import type { Refusal } from '../../../model/refusals.js';
import type { Analysis } from '../../../program/analysis.js';
import { cachedRecursively } from '../../../program/cached.js';
import type { Stop } from '../../../program/destinations/tracked.js';
import { literalValue } from '../../../program/grammar/literals.js';
import type { HoleNode, Skeleton } from '../../../program/grammar/skeleton.js';
import { capturesOf } from '../../../program/scopes.js';
import { excerpt, hasModifier, isFunction, keyText, spanOf, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isIgnored } from '../directives.js';
import { isFresh } from './fresh.js';
import { holeOutOfOrder } from './order.js';

export interface FileCaches {
  caches: Cache[];
  validators: Span[];
}

const GUARDS = { primitive: 'v', schema: 's', callback: 'a', atom: 'a', container: 'i', spread: 'c' } as const;

export class CachePlanner {
  /** Each expression that has been judged, with the reason why it has no cache. */
  readonly refusals = new Map<ts.Node, Refusal | undefined>();
  private readonly analysis: Analysis;
  private readonly edits = new Map<ts.Node, Stop | undefined>();

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  plan(file: string, deferred: RecipeEdit[]): FileCaches {
    const { program, grammar, destinations } = this.analysis;
    const found: FileCaches = { caches: [], validators: [] };
    const constants = new Map<ts.Node, Cache>();
    const recipes = new Set(deferred.map(({ expression }) => expression.start));
    const search = (root: ts.Node): void =>
      walkValues(root, node => {
        if (!ts.isCallExpression(node)) return true;
        if (isIgnored(node)) return false;
        const skeleton = runsAgain(node) ? grammar.ofCall(node) : undefined;
        if (skeleton?.listsArgument && node.arguments.length === 1) found.validators.push(spanOf(node.expression));
        if (!skeleton || skeleton.listsArgument || this.refusalOf(skeleton) || !destinations.isListed(node))
          return true;
        const cache = this.toCache(skeleton);
        found.caches.push(cache);
        // A deferral names the server, and so cannot move with the object around it.
        if (cache.holes.length === 0 && !recipes.has(node.getStart())) constants.set(node, cache);
        for (const hole of skeleton.holes) search(hole.node);
        return false;
      });
    search(program.source(file));
    return { ...found, caches: withWholeShapes(found.caches, constants) };
  }

  /** A receiver that fails its test may do anything with the parts. */
  private toCache({ node, holes, parts, isTraced }: Skeleton): Cache {
    const guardOf = ({ node: value, takes }: HoleNode): Hole['guard'] =>
      takes === 'container' && isFresh(this.analysis, value) ? 'c' : GUARDS[takes];
    return {
      expression: spanOf(node),
      holes: holes.map(hole => ({ ...spanOfHole(hole), guard: guardOf(hole) })),
      parts: holes.length > 0 && isTraced ? parts.map(part => this.toCache(part)) : [],
    };
  }

  private refusalOf(skeleton: Skeleton): Refusal | undefined {
    return cachedRecursively(this.refusals, skeleton.node, undefined, () => {
      const { refusal, callbacks, holes } = skeleton;
      if (refusal) return refusal;
      const [local] = callbacks.flatMap(capturesOf);
      if (local) return { code: 'captures', name: excerpt(local.mention) };
      const late = holeOutOfOrder(this.analysis, holes);
      if (late) return { code: 'side-effect', text: excerpt(late) };
      return this.whyNotContained(skeleton) ?? holes.map(hole => this.whyUnguarded(hole)).find(Boolean);
    });
  }

  /** A helper that one root calls twice gives it one instance for two fields. zod 3 lists that as a `$ref`. */
  private whyNotContained({ node, zods }: Skeleton): Refusal | undefined {
    const { destinations, members, program } = this.analysis;
    const isZod4 = zods.length > 0 && zods.every(({ version }) => version.major === 4);
    // So does zod 4, under its converter's option `reused: 'ref'`.
    const option = members.named('reused').definitions.find(value => ts.isExpression(value) && mayBeRef(value));
    const stop = destinations.of(node, 'schema', { mayRepeat: isZod4 && !option });
    if (stop.kind === 'contained') return undefined;
    const isForOption = stop.kind === 'repeats' && isZod4;
    return isForOption ? { code: 'reused', at: program.where(option!) } : this.refusalAt(stop);
  }

  private whyUnguarded(hole: HoleNode): Refusal | undefined {
    const { sources, grammar, schemas } = this.analysis;
    const origins = this.analysis.sources.seen(hole.node);
    const isKept = hole.takes === 'container' && !isFresh(this.analysis, hole.node);
    for (const origin of origins) {
      const stop = isKept && !schemas.isSchema(origin) ? this.changeOf(origin) : this.editOf(origin);
      if (stop) return { code: 'through', name: excerpt(hole.node), cause: this.refusalAt(stop) };
    }
    // What is new on each request would never be found again.
    const [only, ...others] = sources.of(hole.node);
    if (!only || others.length > 0 || !runsAgain(only)) return undefined;
    const built = grammar.ofCall(only);
    const cause = built && this.refusalOf(built);
    if (cause) return { code: 'through', name: excerpt(hole.node), cause };
    return isFunction(only) ? { code: 'local-function', name: excerpt(hole.node) } : undefined;
  }

  /** zod reads a container only later, when its guard has passed. */
  private changeOf(container: ts.Expression): Stop | undefined {
    const stop = literalValue(container) ? undefined : this.analysis.destinations.of(container, 'container');
    return stop?.kind === 'contained' ? undefined : stop;
  }

  /** zod copies from a schema when it derives one, and reads anew the containers that the first was given. */
  private editOf(origin: ts.Expression): Stop | undefined {
    const { grammar, destinations, schemas } = this.analysis;
    return cachedRecursively(this.edits, origin, undefined, () => {
      if (!schemas.isSchema(origin)) return undefined;
      const inner = (grammar.ofCall(origin)?.holes ?? []).flatMap(({ node, takes }) =>
        this.analysis.sources
          .seen(node)
          .map(value =>
            takes === 'container' && !isFresh(this.analysis, node) ? this.changeOf(value) : this.editOf(value),
          ),
      );
      return [destinations.of(origin, 'schema'), ...inner].find((stop): stop is Stop => stop?.kind === 'edited');
    });
  }

  private refusalAt({ kind, node }: Stop): Refusal {
    return { code: kind, at: this.analysis.program.where(node) };
  }
}

function mayBeRef(value: ts.Expression): boolean {
  return (literalValue(value) ?? { value: 'ref' }).value === 'ref';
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
export function runsAgain(node: ts.Node): boolean {
  const isField = (above: ts.Node): boolean =>
    ts.isPropertyDeclaration(above) && !hasModifier(above, ts.SyntaxKind.StaticKeyword);
  return ts.findAncestor(node.parent, above => isFunction(above) || isField(above)) !== undefined;
}

export function spanOfHole({ node }: HoleNode): Omit<Hole, 'guard'> {
  return { ...spanOf(node), isShorthand: ts.isShorthandPropertyAssignment(node.parent) || undefined };
}
