// An edit can change where lines wrap and how imports sort, so the project's own tools get the last word.
import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import path from 'node:path';
import { installedPackage } from '../../project/packages.js';
import { findUp } from '../../project/paths.js';

/** Gives a file's text as the tool would leave it. */
type Formatter = (file: string, text: string) => Promise<string>;

interface Prettier {
  resolveConfig(file: string, options: object): Promise<object | null>;
  getFileInfo(file: string, options: object): Promise<{ ignored: boolean }>;
  format(text: string, options: object): Promise<string>;
}

interface EslintConfig {
  rules?: Record<string, unknown>;
  /** Only a flat config has these. */
  languageOptions?: object;
}

interface Linter {
  calculateConfigForFile(file: string): Promise<EslintConfig | undefined>;
  lintText(text: string, options: object): Promise<{ output?: string }[]>;
}

interface Eslint {
  ESLint: new (options: object) => Linter;
}

const LAYOUT_RULE =
  /^@stylistic\/|order$|sort|newline|spac(e|ing)|(^|\/)(indent|semi|quotes|comma-dangle|no-multiple-empty-lines|padded-blocks)$/;

export class Formatters {
  private readonly tools: Formatter[];

  constructor(root: string) {
    this.tools = [eslint(root), biome(root), prettier(root)].filter(tool => tool !== undefined);
  }

  /** A tool is used only if it leaves `before` as it is, so it never touches lines that the edit did not. */
  async tidy(file: string, before: string | undefined, after: string): Promise<string> {
    for (const tool of this.tools) {
      try {
        if (before === undefined || (await tool(file, before)) === before) after = await tool(file, after);
      } catch {
        // A tool that cannot run here has no opinion, and the edit is right without it.
      }
    }
    return after;
  }
}

function loader(name: string, root: string): (() => unknown) | undefined {
  const folder = installedPackage(name, root)?.folder;
  return folder === undefined ? undefined : () => createRequire(path.join(root, 'package.json'))(name);
}

function prettier(root: string): Formatter | undefined {
  const load = loader('prettier', root);
  if (!load) return undefined;
  return async (file, text) => {
    const api = load() as Prettier;
    const { ignored } = await api.getFileInfo(file, { ignorePath: findUp(root, ['.prettierignore']) });
    return ignored
      ? text
      : api.format(text, { ...(await api.resolveConfig(file, { editorconfig: true })), filepath: file });
  };
}

function eslint(root: string): Formatter | undefined {
  const load = loader('eslint', root);
  if (!load) return undefined;
  const linters = new Map<string, Linter>();
  const linterWith = (overrideConfig?: object): Linter => {
    const key = JSON.stringify([overrideConfig]);
    const fix = ({ ruleId }: { ruleId: string | null }): boolean => LAYOUT_RULE.test(ruleId ?? '');
    if (!linters.has(key)) linters.set(key, new (load() as Eslint).ESLint({ cwd: root, fix, overrideConfig }));
    return linters.get(key)!;
  };
  return async (file, text) => {
    const config = file.endsWith('.json') ? undefined : await linterWith().calculateConfigForFile(file);
    const override = config && layoutOnly(config);
    return (override && (await linterWith(override).lintText(text, { filePath: file }))[0]?.output) ?? text;
  };
}

/**
 * Turns off all but the rules for layout and order, or gives undefined if there are none. Rules that need types would
 * judge the generated folder before it exists, and loading the types takes longer than all the rest of `init`.
 */
function layoutOnly({ rules = {}, languageOptions }: EslintConfig): object | undefined {
  const enabled = Object.keys(rules).filter(name => ![0, 'off'].includes([rules[name]].flat()[0] as string));
  const others = enabled.filter(name => !LAYOUT_RULE.test(name));
  if (others.length === enabled.length) return undefined;
  const parser = { parserOptions: { project: false, projectService: false } };
  const off = Object.fromEntries(others.map(name => [name, 'off']));
  return { rules: off, ...(languageOptions ? { languageOptions: parser } : parser) };
}

function biome(root: string): Formatter | undefined {
  const folder = findUp(root, ['biome.json', 'biome.jsonc']) && installedPackage('@biomejs/biome', root)?.folder;
  if (!folder) return undefined;
  return (file, text) => {
    const args = [
      path.join(folder, 'bin/biome'),
      'check',
      '--write',
      '--linter-enabled=false',
      `--stdin-file-path=${file}`,
    ];
    const run = spawnSync(process.execPath, args, {
      cwd: root,
      input: text,
      encoding: 'utf8',
      timeout: 30_000,
      maxBuffer: 2 ** 28,
    });
    return Promise.resolve(run.status === 0 && run.stdout ? run.stdout : text);
  };
}
