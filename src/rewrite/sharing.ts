// The edits that cache a schema, or put off building it. The holes of an expression are still evaluated in place and in
// order. A cached skeleton moves to a function at the end of the file, so that its callbacks close over no request:
//
//   z.string().max(limit)    becomes    aot$.cache(schema$0, 'a', limit)
//                                       function schema$0(h$0) { return z.string().max(h$0); }
import type MagicString from 'magic-string';
import type { Cache, DeferredArgument, Hole, LazyConstant, RecipeEdit, SharingEdits } from '../model/plan.js';

const AOT = 'aot$';

/** `runtime` is the specifier of the module that exports it. */
export function share(code: MagicString, edits: SharingEdits, runtime: string): void {
  const { caches, validators, deferred, constants, startOfCode, endOfCode, usesRequire } = edits;
  const foreign = new Map<string, string>();
  const mentions = new Set<string>();
  for (const { start, end } of validators) code.prependRight(start, `${AOT}.withValidators(`).appendLeft(end, ')');
  const builders = new Builders(code, endOfCode);
  for (const cache of caches) addCache(code, cache, builders);
  const cachedHoles = new Set(caches.flatMap(({ holes }) => holes.map(({ start }) => start)));
  const recipes = new Map(
    [...deferred, ...constants].map(recipe => {
      const values = recipe.holes.map((hole, index) => {
        const text = code.original.slice(hole.start, hole.end);
        code.update(hole.start, hole.end, `${cachedHoles.has(hole.start) ? '' : keyOf(code, hole)}d$${index}`);
        if (!hole.recipe?.from) return hole.recipe?.name ?? text;
        mentions.add(text);
        const key = `${hole.recipe.name} as r$ } from ${JSON.stringify(hole.recipe.from)}`;
        if (!foreign.has(key)) foreign.set(key, `r$${foreign.size}`);
        return foreign.get(key)!;
      });
      return [recipe, values] as const;
    }),
  );
  for (const argument of deferred) addDeferral(code, argument, recipes.get(argument)!);
  for (const constant of constants) addLazyConstant(code, constant, recipes.get(constant)!);

  const from = JSON.stringify(runtime);
  code.appendLeft(
    startOfCode,
    usesRequire ? `const { aot: ${AOT} } = require(${from}); ` : `import { aot as ${AOT} } from ${from}; `,
  );
  if (foreign.size === 0) return;
  // Last, and with the old imports still in use, so that modules load in the same order as before.
  const imports = [...foreign].map(([key, local]) => `import { ${key.replace('r$ }', () => `${local} }`)};`);
  code.append(`\n${imports.join(' ')} const keep$ = () => [${[...mentions].join(', ')}];\n`);
}

function keyOf(code: MagicString, { start, end, isShorthand }: Omit<Hole, 'guard'>): string {
  return isShorthand ? `${code.original.slice(start, end)}: ` : '';
}

/** The start of the call that looks a schema up, as far as its holes. */
function lookUp(builder: string, { holes }: Cache): string {
  return `${AOT}.cache(${builder}${holes.length > 0 ? `, '${holes.map(({ guard }) => guard).join('')}'` : ''}`;
}

/** The first and the last character stay as the ends of the call, since other edits may have wrapped the expression. */
function addCache(code: MagicString, cache: Cache, builders: Builders): void {
  const { expression, holes, isShape } = cache;
  const { start, end } = expression;
  const { original } = code;
  const [first = { start: end }] = holes;
  // Each line break is left behind, so that the code below keeps its line numbers.
  const breaks = (from: number, to: number): string => original.slice(from, to).replace(/[^\n]+/g, '');
  const opensWithHole = first.start === start;
  const builder = builders.add(cache, { start: opensWithHole ? start : start + 1, end: end - 1 });
  // Minified code has `return(…)`, where a name would join the keyword.
  const before = isShape ? '{ ...' : /\w/.test(original[start - 1] ?? '') ? ' ' : '';
  const opening = `${before}${lookUp(builder, cache)}${holes.length > 0 ? ', ' : ''}${breaks(start, first.start)}`;
  if (opensWithHole) code.appendRight(start, opening);
  else code.update(start, start + 1, opening);
  for (const [index, hole] of holes.entries()) {
    const next = holes[index + 1];
    code.appendLeft(hole.end, `${next ? ', ' : ''}${breaks(hole.end, next?.start ?? end)}`);
  }
  code.update(end - 1, end, isShape ? ') }' : ')');
}

/** Moves skeletons and does not copy them, so that a source map leads from each of their calls to its own line. */
class Builders {
  private readonly code: MagicString;
  private readonly destination: number;
  private readonly prefix: string = 'schema$';
  private count = 0;

  constructor(code: MagicString, destination: number) {
    this.code = code;
    this.destination = destination;
    // Rollup names a second `schema` like this.
    while (code.original.includes(this.prefix)) this.prefix += '$';
  }

  /** Gives the function's name. Of the expression, only what lies in `movable` is taken away. */
  add(cache: Cache, movable = cache.expression): string {
    const { code } = this;
    const { expression, holes, parts } = cache;
    const parameter = ({ start }: Hole): string => `h$${holes.findIndex(hole => hole.start === start)}`;
    const isOwn = (hole: Hole): boolean => !parts.some(part => part.holes.some(({ start }) => start === hole.start));
    const gaps = [
      ...holes.filter(isOwn).map(hole => ({ ...hole, text: keyOf(code, hole) + parameter(hole) })),
      ...parts.map(part => ({
        ...part.expression,
        text: `${[lookUp(this.add(part), part), ...part.holes.map(parameter)].join(', ')})`,
      })),
    ].sort((a, b) => a.start - b.start);
    const name = `${this.prefix}${this.count++}`;
    let text = `\nfunction ${name}(${holes.map(parameter).join(', ')}) { return `;
    text += code.original.slice(expression.start, movable.start);
    let [position, movedEnd] = [movable.start, movable.start];
    for (const gap of [...gaps, { start: movable.end, end: movable.end, text: '' }]) {
      if (position < gap.start) {
        code.move(position, gap.start, this.destination).prependRight(position, text);
        [text, movedEnd] = ['', gap.start];
      }
      text += gap.text;
      position = gap.end;
    }
    code.appendLeft(movedEnd, `${text}${code.original.slice(movable.end, expression.end)}; }`);
    return name;
  }
}

/** The text before and after an expression that makes a recipe of it. */
function recipeAround({ skeleton, zod, holes }: RecipeEdit, values: string[]): [string, string] {
  const parameters = holes.map((_, index) => `d$${index}`).join();
  return [
    `${AOT}.lazy('${skeleton}', ${zod ? `${zod}.string` : 'void 0'}, (${parameters}) => (`,
    `)${values.map(text => `, ${text}`).join('')})`,
  ];
}

function addDeferral(code: MagicString, argument: DeferredArgument, values: string[]): void {
  const { id, receiver, method, role, shorthand, expression } = argument;
  const [before, after] = recipeAround(argument, values);
  const call = `${AOT}.defer('${id}', ${receiver}, '${method}', '${role}', `;
  code
    .prependRight(expression.start, `${shorthand ? `${shorthand}: ` : ''}${call}${before}`)
    .appendLeft(expression.end, `${after})`);
}

/**
 * The constant keeps its real value for any code that names it. If none is left to, the bundler drops it.
 *
 *   export const input = z.object({});    becomes    const input$recipe = aot$.lazy(…); export const input = input$recipe.get();
 */
function addLazyConstant(code: MagicString, constant: LazyConstant, values: string[]): void {
  const { name, expression, head, statement, isExported } = constant;
  const [before, after] = recipeAround(constant, values);
  const declaration = code.original.slice(statement.start, head);
  code.overwrite(statement.start, head, `${isExported ? 'export ' : ''}const ${name} =`, { contentOnly: true });
  code.prependRight(expression.start, `/* @__PURE__ */ ${before}`).appendLeft(expression.end, after);
  code.appendLeft(statement.end, `; ${declaration} /* @__PURE__ */ ${name}.get();`);
}
