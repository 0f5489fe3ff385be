// Batch caps are enforced by the runtime beside the server, so in a workspace they are all in the host's config.
import path from 'node:path';
import type { Catalog } from '../model/catalog.js';
import type { Diagnostic } from '../model/diagnostics.js';
import { cappedFields, type Config, CONFIG_FILE, loadConfig } from '../project/config.js';
import { placeInConfig } from '../project/config-file.js';
import type { Project } from '../project/project.js';
import type { Analyzed } from './index.js';

interface Package {
  project: Project;
  result: Analyzed;
}

function hasTool({ registrations }: Catalog, tool: string | null): boolean {
  return registrations.some(({ kind, name }) => kind === 'tool' && name === tool);
}

function isMissingTool({ rule, file, tool }: Diagnostic, { catalog }: Analyzed): boolean {
  return rule === 'batch-config' && file === CONFIG_FILE && !hasTool(catalog, tool);
}

/** A package's findings, given that a host's caps may name tools that only some of its guests have. */
export function capsOfPackage(project: Project, result: Analyzed): Diagnostic[] {
  const { diagnostics, facts } = result;
  if (project.hosts)
    return [
      ...diagnostics.filter(one => !isMissingTool(one, result)),
      ...unenforced(project),
      ...unappliedArguments(project),
    ];
  if (!facts.needs.hasGuests) return diagnostics;
  const message = (tool: string | null): string =>
    `"batch.tools" names ${JSON.stringify(tool)}, which is no tool of this package. "mcp-aot check" at the workspace's root looks for it in the others.`;
  return diagnostics.map(one =>
    isMissingTool(one, result) ? { ...one, severity: 'info', message: message(one.tool) } : one,
  );
}

/** A host's findings, now that the tools of its guests are known. */
export function capsOfWorkspace({ project, result }: Package, guests: Package[]): Diagnostic[] {
  if (!result.facts.needs.hasGuests) return result.diagnostics;
  const isUncertain = [result, ...guests.map(guest => guest.result)].some(({ catalog }) =>
    catalog.registrations.some(({ name, unreached }) => name === undefined && unreached),
  );
  return result.diagnostics.flatMap(one => {
    if (!isMissingTool(one, result)) return [one];
    if (guests.some(guest => hasTool(guest.result.catalog, one.tool))) return [];
    const problem = '"batch.tools" names this tool, which no package was found to have, so nothing would be capped.';
    return [{ ...finding(project, one.tool!, problem), severity: isUncertain ? 'warning' : 'error' }];
  });
}

/** The caps in a guest's own config that a host lacks, or that it sets higher. */
function unenforced(project: Project): Diagnostic[] {
  const own = loadConfig(project.root);
  const enforces = (config: Config, tool: string, fields: string[]): boolean => {
    const capped = new Map(cappedFields(config)).get(tool);
    return config.batch.limit <= own.batch.limit && fields.every(field => capped?.includes(field));
  };
  return cappedFields(own).flatMap(([tool, fields]) =>
    project
      .hosts!.filter(({ config }) => !enforces(config, tool, fields))
      .map(({ root }) => {
        const file = project.relative(path.join(root, CONFIG_FILE));
        return finding(
          project,
          tool,
          `Its batch cap is not enforced, since another package builds the server. Move it to ${file}.`,
        );
      }),
  );
}

/** Like caps, `arguments` takes effect only where the server is built. */
function unappliedArguments(project: Project): Diagnostic[] {
  const { repair, unknown } = loadConfig(project.root).arguments;
  return project
    .hosts!.filter(
      ({ config: { arguments: theirs } }) =>
        (repair && !theirs.repair) || (unknown === 'refuse' && theirs.unknown !== unknown),
    )
    .map(({ root }) => ({
      rule: 'arguments-config',
      severity: 'warning',
      message: `"arguments" has no effect here, since another package builds the server. Move it to ${project.relative(path.join(root, CONFIG_FILE))}.`,
      ...placeInConfig(project.root, '"arguments"'),
      tool: null,
      pointer: null,
    }));
}

function finding({ root }: Project, tool: string, problem: string): Diagnostic {
  const name = JSON.stringify(tool);
  const place = placeInConfig(root, name);
  return {
    rule: 'batch-config',
    severity: 'error',
    message: `Tool ${name}: ${problem}`,
    ...place,
    tool,
    pointer: null,
  };
}
