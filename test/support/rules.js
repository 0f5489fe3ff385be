// Checks small registrations against rules: those in each rule's section of docs/rules.md, and those of its test.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { REPOSITORY, TestProject, V1, V2 } from './project.js';

const DOCS = fs.readFileSync(`${REPOSITORY}/docs/rules.md`, 'utf8');
/** Stands before each place at which a finding is expected. */
const MARK = '▸';

function documented(rule) {
  const [, code] = new RegExp(`^### ${rule}\\n[^]*?\`\`\`ts\\n([^]*?)\`\`\``, 'm').exec(DOCS);
  return code.split('\n\n').map(example => {
    const [heading, place, sdk, config] = /^\/\/ (?:Reported at `(.+?)`|Accepted)( on SDK v1)?(?:, with (.*))?\n/.exec(
      example,
    );
    const body = example.slice(heading.length);
    const index = place ? body.lastIndexOf(place) : -1;
    return {
      code: index === -1 ? body : `${body.slice(0, index)}${MARK}${body.slice(index)}`,
      isReported: place !== undefined,
      sdk: sdk ? V1 : V2,
      config: config && JSON.parse(config),
    };
  });
}

function written(entry, isReported, config) {
  const {
    input,
    output,
    tool = 'probe',
    sdk = V2,
    code,
    ...rest
  } = typeof entry === 'string' ? { input: entry } : entry;
  const schemas = [input && `inputSchema: ${input}`, output && `outputSchema: ${output}`].filter(Boolean).join(', ');
  const mark = isReported && !schemas.includes(MARK) ? MARK : '';
  const call = `server.${mark}registerTool(${JSON.stringify(tool)}, { ${schemas} }, handler);`;
  return { code: code ?? call, isReported, sdk, config, ...rest };
}

function sourceOf({ code, sdk }) {
  return `import { McpServer, ResourceTemplate${sdk === V2 ? ', fromJsonSchema, inputRequired' : ''} } from '${sdk}';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import * as olderZod from 'zod-3.25/v4';
import { zodToJsonSchema } from 'zod-to-json-schema';
const server = new McpServer({ name: 'rules', version: '1' });
${code}`;
}

function markedPlaces(source) {
  return source.split('\n').flatMap((text, line) => {
    const before = text.split(MARK).slice(0, -1);
    return before.map((_, index) => `${line + 1}:${before.slice(0, index + 1).join('').length + 1}`);
  });
}

/**
 * Takes `reported` and `accepted` cases for each rule. A case is the code of an input schema, or an object with `input`,
 * `output`, `tool`, `sdk`, `code`, `says` or `severity`. A reported schema with no mark is expected at its registration.
 */
export function testRules(rules) {
  const cases = Object.entries(rules)
    .flatMap(([rule, { reported = [], accepted = [] }]) => {
      const examples = documented(rule);
      const { config } = examples[0];
      const own = [
        ...reported.map(entry => written(entry, true, config)),
        ...accepted.map(entry => written(entry, false, config)),
      ];
      return [...examples, ...own].map(entry => ({ ...entry, rule }));
    })
    .map((entry, index) => ({ ...entry, file: `src/${index}.ts` }));

  // The cases that have the same config share one project.
  const runs = new Map();
  function diagnosticsWith(config) {
    const key = JSON.stringify(config);
    if (!runs.has(key)) {
      const chosen = cases.filter(entry => JSON.stringify(entry.config) === key);
      const files = chosen.map(entry => [entry.file, sourceOf(entry).replaceAll(MARK, '')]);
      const { root } = new TestProject(Object.fromEntries(files)).link('zod-3.25');
      runs.set(key, compile({ root, ...config }));
    }
    return runs
      .get(key)
      .then(({ diagnostics }) => diagnostics.filter(({ message }) => !message.includes('generated folder')));
  }

  describe.each(Object.keys(rules))('%s', rule => {
    const title = ({ isReported, code }) => `${isReported ? 'reports' : 'accepts'} ${code.replace(/\s+/g, ' ')}`;
    test.each(cases.filter(entry => entry.rule === rule).map(entry => [title(entry), entry]))(
      '%s',
      async (_, entry) => {
        const own = (await diagnosticsWith(entry.config)).filter(({ file }) => file === entry.file);
        const found = own.filter(diagnostic => diagnostic.rule === rule);
        expect(found.map(({ line, column }) => `${line}:${column}`)).toEqual(markedPlaces(sourceOf(entry)));
        expect(found.length > 0).toBe(entry.isReported);
        if (entry.says) expect(found[0].message).toContain(entry.says);
        if (entry.severity) expect(found[0].severity).toBe(entry.severity);
        // An accepted case must have been evaluated, or it would pass for any rule.
        if (!entry.isReported)
          expect(
            own.filter(({ message, severity }) => severity === 'error' || message.includes('Not checked')),
          ).toEqual([]);
      },
    );
  });
}
