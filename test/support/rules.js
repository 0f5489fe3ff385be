// Checks small registrations against one rule: those in its section of docs/rules.md, and those of its test.
import fs from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { compile } from '../../dist/index.js';
import { REPOSITORY, TestProject, V1, V2 } from './project.js';

const DOCS = fs.readFileSync(`${REPOSITORY}/docs/rules.md`, 'utf8');

function documented(rule) {
  const [, code] = new RegExp(`^### ${rule}\\n[^]*?\`\`\`ts\\n([^]*?)\`\`\``, 'm').exec(DOCS);
  return code.split('\n\n').map(example => {
    const [, verdict, sdk, config] = /^\/\/ (Reported|Accepted)( on SDK v1)?(?:, with (.*))?/.exec(example);
    return {
      code: example,
      isReported: verdict === 'Reported',
      sdk: sdk ? V1 : V2,
      config: config && JSON.parse(config),
    };
  });
}

/** Each case is the code of an input schema, or an object with `input`, `output`, `tool`, `sdk`, `code` or `says`. */
export function testRule(rule, { reported = [], accepted = [], config }) {
  const written = (entry, isReported) => {
    const {
      input,
      output,
      tool = 'probe',
      sdk = V2,
      code,
      says,
    } = typeof entry === 'string' ? { input: entry } : entry;
    const schemas = [input && `inputSchema: ${input}`, output && `outputSchema: ${output}`].filter(Boolean).join(', ');
    return {
      code: code ?? `server.registerTool(${JSON.stringify(tool)}, { ${schemas} }, handler);`,
      isReported,
      sdk,
      says,
    };
  };
  const cases = [
    ...documented(rule),
    ...reported.map(entry => written(entry, true)),
    ...accepted.map(entry => written(entry, false)),
  ];

  let diagnostics;
  beforeAll(async () => {
    const files = cases.map(({ code, sdk }, index) => [
      `src/${index}.ts`,
      `import { McpServer${sdk === V2 ? ', fromJsonSchema' : ''} } from '${sdk}';
import * as z from 'zod';
import * as z3 from 'zod/v3';
import * as olderZod from 'zod-3.25/v4';
const server = new McpServer({ name: 'rules', version: '1' });
${code}`,
    ]);
    const { root } = new TestProject(Object.fromEntries(files)).link('zod-3.25');
    const all = (await compile({ root, ...cases[0].config, ...config })).diagnostics;
    diagnostics = all.filter(({ message }) => !message.includes('does not use the generated folder'));
  });

  test.each(
    cases.map((entry, index) => [
      entry.isReported ? 'reports' : 'accepts',
      entry.code.replace(/\s+/g, ' '),
      entry,
      index,
    ]),
  )(`${rule} %s %s`, (_, __, { isReported, says }, index) => {
    const own = diagnostics.filter(({ file }) => file === `src/${index}.ts`);
    const found = own.filter(diagnostic => diagnostic.rule === rule);
    expect(found.length > 0).toBe(isReported);
    if (says) expect(found[0].message).toContain(says);
    // An accepted case must have been evaluated, or it would pass for any rule.
    if (!isReported)
      expect(own.filter(({ message, severity }) => severity === 'error' || message.includes('Not checked'))).toEqual(
        [],
      );
  });
}
