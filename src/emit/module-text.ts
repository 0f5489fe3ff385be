// Prints a small module in the project's dialect.
import type { Dialect } from '../layout.js';
import { GENERATED_MARK } from '../project/project.js';

export interface ModuleSpec {
  /** Each name is imported as `local`. A specifier that starts with `./` is another generated module. */
  imports?: { name: string; local?: string; from: string }[];
  /** A module whose other exports pass through. */
  passesOn?: string;
  constants: { name: string; type: string; value: string; isAlsoDefault?: boolean; instanceOf?: string }[];
}

// The inline rule makes the word in the first line a violation, so that ESLint never calls the directive unused.
const HEADER = `// ${GENERATED_MARK}. Do not edit; run "mcp-aot generate".`;
const PRAGMAS = `/* eslint-disable */
/* eslint no-warning-comments: [1, { terms: [generated] }] */
// This generated file is left out of linting and type checking.
// @ts-nocheck`;

export function moduleText({ imports = [], passesOn, constants }: ModuleSpec, dialect: Dialect): string {
  const isEsm = dialect.syntax === 'esm';
  const specifier = (from: string): string => `'${from.startsWith('./') ? from + dialect.suffix : from}'`;
  const head = imports.map(({ name, local, from }) =>
    isEsm
      ? `import { ${name}${local ? ` as ${local}` : ''} } from ${specifier(from)};`
      : `const { ${name}${local ? `: ${local}` : ''} } = require(${specifier(from)});`,
  );
  // Both forms are ones from which Node's loader can tell the names that a CommonJS module exports.
  const passOn = isEsm
    ? `export * from '${passesOn}';`
    : `module.exports = { ...require('${passesOn}') };\nObject.defineProperty(module.exports, '__esModule', { value: true });`;

  const body = constants.map(({ name, type, value, isAlsoDefault, instanceOf }) => {
    const doc = dialect.isTypeScript ? '/** @public */' : `/**\n * @public\n * @type {${type}}\n */`;
    const lines = [doc, `${isEsm ? 'export ' : ''}const ${name}${dialect.isTypeScript ? `: ${type}` : ''} = ${value};`];
    if (!isEsm) lines.push(`module.exports.${name} = ${name};`);
    if (isAlsoDefault)
      lines.push('/** @public @alias */', `${isEsm ? 'export default' : 'module.exports.default ='} ${name};`);
    if (instanceOf)
      lines.push(
        dialect.isTypeScript
          ? `/** @public */\nexport type ${name} = ${instanceOf};`
          : `/** @typedef {${instanceOf}} ${name} */`,
      );
    return lines.join('\n');
  });
  return `${[`${HEADER}\n${PRAGMAS}`, head.join('\n'), passesOn && passOn, ...body].filter(Boolean).join('\n\n')}\n`;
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
