// The generate step in package.json.
import { appendMember, nodeAt, removeMember, splice } from './json-edits.js';

const STEP = 'mcp-aot generate';
const PREFIX = `${STEP} && `;

function scriptsOf(manifest: string): { name: string; command: string; offset: number }[] {
  return (nodeAt(manifest, ['scripts'])?.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value ? [{ name: String(key.value), command: String(value.value), offset: value.offset + 1 }] : [],
  );
}

/** The script that runs the step, if any. */
export function scriptWithStep(manifest: string): string | undefined {
  return scriptsOf(manifest).find(({ command }) => /\bmcp-aot generate\b(?!\s+--(check|watch))/.test(command))?.name;
}

/** In the build script itself, since pnpm and Yarn may not run `prebuild`. Never in a script that runs in production. */
export function addStep(manifest: string): string {
  if (scriptWithStep(manifest)) return manifest;
  const scripts = scriptsOf(manifest);
  const build = scripts.find(({ name, command }) => name === 'build' && command.trim() !== '');
  if (build) return splice(manifest, build.offset, build.offset, PREFIX);
  const name = ['generate', 'generate:mcp', 'generate:mcp-aot'].find(
    free => !scripts.some(script => script.name === free),
  )!;
  return nodeAt(manifest, ['scripts'])?.type === 'object'
    ? appendMember(manifest, ['scripts'], name, STEP)
    : appendMember(manifest, [], 'scripts', { [name]: STEP });
}

export function removeStep(manifest: string): string {
  for (const { name, command, offset } of scriptsOf(manifest).toReversed()) {
    if (manifest.startsWith(PREFIX, offset)) manifest = splice(manifest, offset, offset + PREFIX.length, '');
    else if (command === STEP)
      manifest = removeMember(manifest, scriptsOf(manifest).length === 1 ? ['scripts'] : ['scripts', name]);
  }
  return manifest;
}
