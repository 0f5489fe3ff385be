import { pathToFileURL } from 'node:url';
import type { CompileResult } from '../../model/result.js';
import type { Project } from '../../project/project.js';
import { toJson } from './json.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' };

export function sarif({ root }: Project, { diagnostics, summary, whyEmpty }: CompileResult): string {
  const rules = [...new Set(diagnostics.map(({ rule }) => rule))].sort();
  const results = diagnostics.map(({ rule, severity, message, file, line, column, tool, pointer }) => ({
    ruleId: rule,
    ruleIndex: rules.indexOf(rule),
    level: LEVELS[severity],
    // In a SARIF message, `[text](target)` is a link.
    message: { text: message.replace(/\[([^\]]*)\](?=\()/g, '\\[$1\\]') },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: file.split('/').map(encodeURIComponent).join('/'), uriBaseId: 'PROJECTROOT' },
          region: { startLine: line, startColumn: column },
        },
      },
    ],
    properties: { tool, pointer },
  }));
  const run = {
    tool: { driver: { name: 'mcp-aot', rules: rules.map(id => ({ id })) } },
    invocations: [{ executionSuccessful: whyEmpty === undefined }],
    originalUriBaseIds: { PROJECTROOT: { uri: `${pathToFileURL(root).href}/` } },
    columnKind: 'utf16CodeUnits',
    results,
    properties: { summary },
  };
  return toJson({ $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs: [run] });
}
