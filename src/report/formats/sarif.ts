import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { RuleInfo } from '../../model/diagnostics.js';
import type { Findings } from '../../model/result.js';
import { ancestors, relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { toJson } from './json.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', off: 'none' };

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function literal(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^\]]*)\](?=\()/g, '\\[$1\\]') };
}

/** Code scanning matches paths from the repository's root, which may be above the project. */
export function sarif({ root }: Project, { diagnostics, summary, whyEmpty }: Findings, rules: RuleInfo[]): string {
  const base = ancestors(root).find(folder => fs.existsSync(path.join(folder, '.git'))) ?? root;
  const uriOf = (file: string): string =>
    relativePath(base, path.resolve(root, file)).split('/').map(encodeURIComponent).join('/');
  const results = diagnostics.map(({ rule, severity, message, file, line, column, tool, pointer }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ name }) => name === rule),
    level: LEVELS[severity],
    message: literal(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file), uriBaseId: 'PROJECTROOT' },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
    properties: { tool, pointer },
  }));
  const described = rules.map(({ name, level, description, help }) => ({
    id: name,
    shortDescription: literal(description),
    fullDescription: literal(`${description} ${help}`),
    help: literal(help),
    defaultConfiguration: { enabled: level !== 'off', level: LEVELS[level] },
  }));
  const run = {
    tool: { driver: { name: 'mcp-aot', rules: described } },
    invocations: [{ executionSuccessful: whyEmpty === undefined }],
    originalUriBaseIds: { PROJECTROOT: { uri: pathToFileURL(path.join(base, path.sep)).href } },
    columnKind: 'utf16CodeUnits',
    results,
    properties: { summary },
  };
  return toJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
