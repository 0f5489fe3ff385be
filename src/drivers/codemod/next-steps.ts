// What `init` says that a project gains, and what it leaves for the user to do.
import path from 'node:path';
import { pathMatcher } from '../../project/list-sources.js';
import { manifestIn } from '../../project/manifests.js';
import { findUp, isTypeScript, relativePath } from '../../project/paths.js';
import type { Project } from '../../project/project.js';
import { lighterWayIn } from './build-scripts.js';
import { dependsOnMcpAot, installCommand } from './install-command.js';

/** A path as seen from the folder that the command was given. */
export function shown({ workspace, root }: Project, file: string): string {
  return relativePath(workspace ?? root, file) || '.';
}

export function gains(project: Project, servesHttp: boolean): string[] {
  const lighter = project.workspace ? undefined : lighterWayIn(project);
  return [
    'Each build checks the tool definitions, and fails on one that would break a client.',
    servesHttp
      ? 'A server that is built for each HTTP request no longer converts its schemas each time.'
      : 'No speed: no HTTP transport was found, and a stdio server converts its schemas only once anyway.',
    ...(lighter
      ? [`For the same with no generated file to commit, skip "init" (or run "mcp-aot remove") and ${lighter}.`]
      : []),
  ];
}

export function nextSteps(
  project: Project,
  script: string | undefined,
  generated: string[],
  incompatible: string[],
): string[] {
  const { root, workspace } = project;
  const outDir = shown(project, project.outDir);
  const manifest = shown(project, path.join(root, 'package.json'));
  const published = manifestIn(root).files;
  const isUnpublished =
    Array.isArray(published) &&
    !generated.some(isTypeScript) &&
    !pathMatcher(published.map(String).filter(name => name && !name.startsWith('!')))(
      `${project.relative(project.outDir)}/runtime.js`,
    );
  const biomeConfig = findUp(root, ['biome.json', 'biome.jsonc']);
  const isIgnored = project.git.ignores(project.outDir, true);
  return [
    !dependsOnMcpAot(root) && `Add mcp-aot as a dev dependency: ${installCommand(workspace ?? root)}`,
    script === undefined &&
      'There is no package.json here, so run "mcp-aot generate" yourself after changing a schema.',
    script !== undefined && script !== 'build' && `Run the "${script}" script after changing a schema.`,
    isUnpublished &&
      `Add "${project.relative(project.outDir)}" to "files" in ${manifest}, or the published package will lack it.`,
    biomeConfig &&
      !generated.includes('biome.jsonc') &&
      `Add "${outDir}" to "files.ignore" in ${shown(project, biomeConfig)}.`,
    ...leftAlone(project, incompatible),
    isIgnored
      ? `git ignores ${outDir}, so run "mcp-aot generate" before tests and type checks in a fresh checkout.`
      : `Commit ${workspace ? 'the generated folders' : outDir}, and run "mcp-aot generate --check" in CI.`,
  ].filter(step => typeof step === 'string');
}

/** One step for each script's name, since the packages of a workspace mostly have the same scripts. */
export function stepsForSkippingScripts(packages: { project: Project; skippingScripts: string[] }[]): string[] {
  return [...new Set(packages.flatMap(({ skippingScripts }) => skippingScripts))].map(name => {
    const manifests = packages
      .filter(({ skippingScripts }) => skippingScripts.includes(name))
      .map(({ project }) => shown(project, path.join(project.root, 'package.json')));
    return `The "${name}" script builds without "mcp-aot generate", so stale schemas and unchecked tools can ship. Add the step to it in ${manifests.join(', ')}.`;
  });
}

export function stepsWhenNothingIsWired(project: Project, incompatible: string[]): string[] {
  const hosts = (project.hosts ?? []).map(({ root, takesGuests }) =>
    takesGuests
      ? `The server is built in ${shown(project, root)}. Run "mcp-aot init" at the workspace's root.`
      : `The server is built in ${shown(project, root)}. Make both packages part of one workspace, list that one as a dependency, and run "mcp-aot init" at the root.`,
  );
  const byHand =
    'If your code is handed an McpServer, run "mcp-aot generate", call precompile(server) from the generated folder, and run "init" again.';
  return [
    ...leftAlone(project, incompatible),
    ...(hosts.length > 0 ? hosts : [byHand]),
    '"mcp-aot check" works without "init".',
  ];
}

function leftAlone(project: Project, files: string[]): string[] {
  const outDir = shown(project, project.outDir);
  return files.map(
    file => `${shown(project, file)} was left alone: it is in another module format or language than ${outDir}.`,
  );
}
