// Prints a small module in the project's dialect.
import type { ModuleFormat } from '../packages.js';
import type { Dialect } from './dialect.js';
import { GENERATED_MARK } from './names.js';

interface Constant {
  name: string;
  type: string;
  value: string;
  isAlsoDefault?: boolean;
  /** For a class: the type of its instances, which is exported under the same name. */
  instanceOf?: string;
  /** For a generic class: its type parameters as they are declared, and as they are passed on. */
  typeParameters?: { declared: string; used: string };
}

export interface ModuleSpec {
  /** Each name is imported as `local`. A specifier that starts with `./` is another generated module. */
  imports?: { name: string; local?: string; from: string }[];
  /** A module whose other exports pass through. */
  passesOn?: string;
  constants: Constant[];
}

const HEADER = `// ${GENERATED_MARK}. Do not edit; run "mcp-aot generate".`;
// The inline rule makes the next comment a violation, so that ESLint never calls the directive unused.
const PRAGMAS = `/* eslint-disable */
/* eslint no-warning-comments: [1, { terms: [exempt] }] */
// Exempt from linting, coverage and type checking.
/* v8 ignore start */
/* c8 ignore start */
/* istanbul ignore file -- @preserve */
/* v8 ignore file -- @preserve */
/* node:coverage disable */
// @ts-nocheck`;

export function moduleText({ imports = [], passesOn, constants }: ModuleSpec, dialect: Dialect): string {
  const isEsm = dialect.syntax === 'esm';
  const specifier = (from: string): string => `'${from.startsWith('./') ? from + dialect.suffix : from}'`;
  const head = imports.map(({ name, local, from }) =>
    isEsm
      ? `import { ${name}${local ? ` as ${local}` : ''} } from ${specifier(from)};`
      : `const { ${name}${local ? `: ${local}` : ''} } = require(${specifier(from)});`,
  );
  const body = constants.map(constant => declaration(constant, dialect));
  const exported = [
    ...(passesOn ? [`...require('${passesOn}')`] : []),
    ...constants.flatMap(({ name, isAlsoDefault }) => (isAlsoDefault ? [name, `default: ${name}`] : [name])),
    '__esModule: true',
  ];
  const parts = isEsm
    ? [passesOn && `export * from '${passesOn}';`, ...body]
    : [...body, `module.exports = { ${exported.join(', ')} };`];
  return `${[`${HEADER}\n${PRAGMAS}`, head.join('\n'), ...parts].filter(Boolean).join('\n\n')}\n`;
}

/** The `@public` and `@alias` tags keep knip from reporting an export that the project happens not to use. */
function declaration(
  { name, type, value, isAlsoDefault, instanceOf, typeParameters }: Constant,
  { syntax, isTypeScript }: Dialect,
): string {
  const doc = isTypeScript ? '/** @public */' : `/**\n * @public\n * @type {${type}}\n */`;
  if (syntax === 'cjs') return `${doc}\nconst ${name} = ${value};`;
  const [declared, used] = typeParameters ? [`<${typeParameters.declared}>`, `<${typeParameters.used}>`] : ['', ''];
  const instanceType = isTypeScript
    ? `/** @public */\nexport type ${name}${declared} = ${instanceOf}${used};`
    : `/** @typedef {${instanceOf}} ${name} */`;
  return [
    `${doc}\nexport const ${name}${isTypeScript ? `: ${type}` : ''} = ${value};`,
    ...(isAlsoDefault ? [`/** @public @alias */\nexport default ${name};`] : []),
    ...(instanceOf ? [instanceType] : []),
  ].join('\n');
}

/** A string literal in single quotes, which spares escaping the many double quotes of JSON. */
export function literal(text: string): string {
  const body = JSON.stringify(text)
    .slice(1, -1)
    .replace(/\\.|['\u2028\u2029]/g, match => {
      if (match.length === 2) return match === '\\"' ? '"' : match;
      return match === "'" ? "\\'" : `\\u${match.charCodeAt(0).toString(16)}`;
    });
  return `'${body}'`;
}

/** Modules as JavaScript, for a loader that serves them from memory. */
export function inMemoryTexts(modules: Record<string, ModuleSpec>, syntax: ModuleFormat): Record<string, string> {
  const dialect = { extension: '.js', suffix: '.js', isTypeScript: false, syntax };
  return Object.fromEntries(Object.entries(modules).map(([name, spec]) => [name, moduleText(spec, dialect)]));
}
