// The edits that cache a schema where it is written, or put off building it. Each turns the holes of an expression into
// parameters, so that they are still evaluated in place and in order:
//
//   z.string().max(limit)    becomes    aot$.cache('id', h$0 => z.string().max(h$0), 'i', limit)
import type MagicString from 'magic-string';
import type { Cache, DeferredArgument, Hole, LazyConstant, RecipeEdit, SharingEdits } from '../model/plan.js';

const AOT = 'aot$';

/** `runtime` is the specifier of the module that exports it. */
export function share(code: MagicString, edits: SharingEdits, runtime: string): void {
  const { caches, validators, deferred, constants, startOfCode, usesRequire } = edits;
  const foreign = new Map<string, string>();
  const mentions = new Set<string>();
  const recipes = new Map(
    [...deferred, ...constants].map(recipe => {
      const values = recipe.holes.map((hole, index) => {
        const text = replaceHole(code, hole, `d$${index}`);
        if (!hole.recipe?.from) return hole.recipe?.name ?? text;
        mentions.add(text);
        const key = `${hole.recipe.name} as r$ } from ${JSON.stringify(hole.recipe.from)}`;
        if (!foreign.has(key)) foreign.set(key, `r$${foreign.size}`);
        return foreign.get(key)!;
      });
      return [recipe, values] as const;
    }),
  );
  for (const { start, end } of validators) code.prependRight(start, `${AOT}.withValidators(`).appendLeft(end, ')');
  for (const cache of caches) addCache(code, cache);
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

/** Gives the hole's text, with the edits that have been made inside it. */
function replaceHole(code: MagicString, { start, end, isShorthand }: Hole, name: string): string {
  const key = isShorthand ? `${code.original.slice(start, end)}: ` : '';
  const present = code.slice(start, end);
  code.overwrite(start, end, key + name);
  return key && present.startsWith(key) ? present.slice(key.length) : present;
}

function addCache(code: MagicString, cache: Cache): void {
  if (cache.isShape) {
    const { start, end } = cache.expression;
    code.prependRight(start, `{ ...${AOT}.cache('${cache.id}', () => (`).appendLeft(end, ')) }');
    return;
  }
  const names = new Map(cache.holes.map(({ start }, index) => [start, `h$${index}`]));
  const values = cache.holes.map(hole => replaceHole(code, hole, names.get(hole.start)!));
  const wrap = ({ id, expression, holes, parts }: Cache, given?: string[]): void => {
    for (const part of parts) wrap(part);
    const own = holes.map(({ start }) => names.get(start)!);
    const guards = holes.length > 0 ? [`'${holes.map(({ guard }) => guard).join('')}'`, ...(given ?? own)] : [];
    code
      .prependRight(expression.start, `${AOT}.cache('${id}', (${own.join()}) => `)
      .appendLeft(expression.end, `${guards.map(text => `, ${text}`).join('')})`);
  };
  wrap(cache, values);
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
