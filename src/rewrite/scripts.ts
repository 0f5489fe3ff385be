// The generate step in package.json.
import { appendMember, nodeAt, removeMember, splice } from './json-edits.js';

const STEP = 'mcp-aot generate';

/** Ways to put the step before a command so that a failed step fails the script. The longest comes first. */
const WRAPPINGS = {
  group: { before: `${STEP} && (`, after: ')' },
  exit: { before: `${STEP} || exit 1; `, after: '' },
  and: { before: `${STEP} && `, after: '' },
};

/** Undefined where the command must stay as it is. */
function wrappingFor(command: string): { before: string; after: string } | undefined {
  // Wireit refuses to run unless its name is the whole script.
  if (/^(yarn run -TB )?wireit$/.test(command.trim()) || command.trim() === '') return undefined;
  const operators = command.replace(/\\.|'[^']*'|"(\\.|[^"\\])*"/g, '_').replace(/\([^()]*\)|[<>]&|&>|&&/g, '_');
  if (/[;\n]/.test(operators)) return WRAPPINGS.exit;
  // These also run in Windows' shell, which knows no `;`.
  if (/\|\||&/.test(operators)) return operators.includes('#') ? WRAPPINGS.exit : WRAPPINGS.group;
  return WRAPPINGS.and;
}

export function runsStep(command: string): boolean {
  return /\bmcp-aot generate\b(?!\s+--(check|watch))/.test(command);
}

function scriptsOf(manifest: string): { name: string; command: string; offset: number; end: number }[] {
  return (nodeAt(manifest, ['scripts'])?.children ?? []).flatMap(({ children: [key, value] = [] }) =>
    key && value
      ? [
          {
            name: String(key.value),
            command: String(value.value),
            offset: value.offset + 1,
            end: value.offset + value.length - 1,
          },
        ]
      : [],
  );
}

/** The script that runs the step, if any. */
export function scriptWithStep(manifest: string): string | undefined {
  return scriptsOf(manifest).find(({ command }) => runsStep(command))?.name;
}

/** In the build script itself, since pnpm and Yarn may not run `prebuild`. Never in a script that runs in production. */
export function addStep(manifest: string): string {
  if (scriptWithStep(manifest)) return manifest;
  const scripts = scriptsOf(manifest);
  const build = scripts.find(({ name }) => name === 'build');
  const wrapping = build && wrappingFor(build.command);
  if (wrapping) {
    const { offset, end } = build;
    return splice(manifest, offset, end, wrapping.before + manifest.slice(offset, end) + wrapping.after);
  }
  const name = ['generate', 'generate:mcp', 'generate:mcp-aot'].find(
    free => !scripts.some(script => script.name === free),
  )!;
  return nodeAt(manifest, ['scripts'])?.type === 'object'
    ? appendMember(manifest, ['scripts'], name, STEP)
    : appendMember(manifest, [], 'scripts', { [name]: STEP });
}

export function removeStep(manifest: string): string {
  for (const { name, command, offset, end } of scriptsOf(manifest).toReversed()) {
    const text = manifest.slice(offset, end);
    const inner = Object.values(WRAPPINGS).flatMap(wrapping => {
      const { before, after } = wrapping;
      if (!text.startsWith(before) || !text.endsWith(after)) return [];
      // The user's own command may start and end with a bracket.
      const rest = text.slice(before.length, text.length - after.length);
      return wrapping !== WRAPPINGS.group || isGroupOfOurs(command.slice(before.length, -1)) ? [rest] : [];
    });
    if (inner.length > 0) manifest = splice(manifest, offset, end, inner[0]!);
    else if (command === STEP)
      manifest = removeMember(manifest, scriptsOf(manifest).length === 1 ? ['scripts'] : ['scripts', name]);
  }
  return manifest;
}

function isGroupOfOurs(inner: string): boolean {
  return !/^[^(]*\)/.test(inner) && wrappingFor(inner) === WRAPPINGS.group;
}
