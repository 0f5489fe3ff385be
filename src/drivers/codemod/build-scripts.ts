// What a project's scripts say about how it is built and released.
import { dependencyNames, manifestIn, scriptsIn } from '../../project/manifests.js';
import type { Project } from '../../project/project.js';
import { folderOption } from '../../project/tsconfig.js';
import { runsStep } from '../../rewrite/scripts.js';

const RELEASE_SCRIPT =
  /^(prepack|prepare|prepublishOnly|prepublish|(release|publish|deploy|package|bundle|build)(:.+)?)$/;
const BUILDS =
  /\b(tsc(?![^&;|]*--noEmit)|tsup|tsdown|esbuild|rollup|rolldown|webpack|swc|ncc|(vite|bun|next) build|wrangler[ -]deploy)\b/;

const PLUGINS: [tool: RegExp, plugin: string][] = [
  [/\bvite build\b/, 'mcp-aot/vite'],
  [/\b(rollup|rolldown|tsdown)\b/, 'mcp-aot/rollup'],
  [/\b(esbuild|tsup)\b/, 'mcp-aot/esbuild'],
];

/** A script's command, with those of its `pre` script and of the scripts that it runs. */
function expand(scripts: Record<string, string>, name: string): string {
  const names = new Set([name]);
  for (const current of names) {
    const calls = (scripts[current] ?? '').matchAll(/\b(?:npm|pnpm|yarn|bun|node|run-[sp]|turbo)\s+([^&;|]+)/g);
    const words = [...calls].flatMap(([, rest]) => rest!.split(/\s+/));
    for (const next of [`pre${current}`, ...words]) if (Object.hasOwn(scripts, next)) names.add(next);
  }
  return [...names].map(one => scripts[one]).join(' ; ');
}

/** The scripts that build or ship the server by themselves. `withStep` is the one that is about to gain the step. */
export function scriptsThatSkipStep(root: string, withStep: string): string[] {
  const scripts = scriptsIn(root);
  scripts[withStep] = `mcp-aot generate && ${scripts[withStep] ?? ''}`;
  return Object.keys(scripts).filter(name => {
    const commands = RELEASE_SCRIPT.test(name) ? expand(scripts, name) : '';
    const isPartOfBuild =
      name !== withStep && name.startsWith('build:') && expand(scripts, withStep).includes(scripts[name]!);
    return BUILDS.test(commands) && !runsStep(commands) && !isPartOfBuild;
  });
}

/** A way in that commits no generated file, if one fits the build. */
export function lighterWayIn(project: Project): string | undefined {
  const { root, tsconfig } = project;
  const build = expand(scriptsIn(root), 'build');
  // A build written as a program shows its bundler only among the dependencies.
  const tools =
    BUILDS.test(build) || !/\b(node|tsx|bun) \S+\.[cm]?[jt]s\b/.test(build)
      ? build
      : dependencyNames(manifestIn(root)).join(' ');
  const plugin = PLUGINS.find(([tool]) => tool.test(tools))?.[1];
  if (plugin) return `add the plugin "${plugin}" to the build`;
  const output = tsconfig && !tsconfig.options.noEmit && folderOption(tsconfig, 'outDir');
  if (!output || !/\btsc\b(?![^&;|]*--noEmit)/.test(build)) return undefined;
  return `end the build script with "&& mcp-aot apply ${project.relative(output)}"`;
}
