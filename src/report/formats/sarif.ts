import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Fix, RuleInfo } from '../../model/diagnostics.js';
import type { Findings } from '../../model/result.js';
import { ancestors, relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { ruleUrl } from './fixes.js';
import { toJson } from './json.js';

const LEVELS = { error: 'error', warning: 'warning', info: 'note', off: 'none' };

/** In a SARIF message, `{0}` is a placeholder and `[text](target)` is a link. */
function literal(text: string): { text: string } {
  return { text: text.replace(/[{}]/g, '$&$&').replace(/\[([^\]]*)\](?=\()/g, '\\[$1\\]') };
}

function replacementsOf(source: string, edits: Fix['edits']): object[] {
  // SARIF does not count a byte-order mark.
  const mark = source.startsWith('\uFEFF') ? 1 : 0;
  return edits.map(({ start, end, text }) => ({
    deletedRegion: { charOffset: start - mark, charLength: end - start },
    insertedContent: { text },
  }));
}

/** Code scanning matches paths from the repository's root, which may be above the project. */
export function sarif(project: Project, { diagnostics, summary, whyEmpty }: Findings, rules: RuleInfo[]): string {
  const { root } = project;
  const base = ancestors(root).find(folder => fs.existsSync(path.join(folder, '.git'))) ?? root;
  const artifact = (file: string): object => ({
    uri: relativePath(base, path.resolve(root, file)).split('/').map(encodeURIComponent).join('/'),
    uriBaseId: 'PROJECTROOT',
  });
  const changesOf = ({ edits }: Fix): object[] =>
    [...new Set(edits.map(({ file }) => file))].map(file => ({
      artifactLocation: artifact(file),
      replacements: replacementsOf(
        project.read(path.resolve(root, file)),
        edits.filter(edit => edit.file === file),
      ),
    }));
  const results = diagnostics.map(({ rule, severity, message, file, tool, pointer, alsoIn, fix, ...range }) => ({
    ruleId: rule,
    ruleIndex: rules.findIndex(({ name }) => name === rule),
    level: LEVELS[severity],
    message: literal(message),
    locations: [
      {
        physicalLocation: {
          artifactLocation: artifact(file),
          region: {
            startLine: range.line,
            startColumn: range.column,
            endLine: range.endLine,
            endColumn: range.endColumn,
          },
        },
      },
    ],
    fixes: fix && [
      { description: literal(fix.title), artifactChanges: changesOf(fix), properties: { isSafe: fix.isSafe } },
    ],
    properties: { tool, pointer, alsoIn },
  }));
  const described = rules.map(({ name, level, description, help }) => ({
    id: name,
    shortDescription: literal(description),
    fullDescription: literal(`${description} ${help}`),
    help: literal(help),
    helpUri: ruleUrl(name),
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
