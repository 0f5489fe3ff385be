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

interface Eslint {
  ESLint: new (options: object) => { lintText(text: string, options: object): Promise<{ output?: string }[]> };
}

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
  let linter: InstanceType<Eslint['ESLint']> | undefined;
  // Rules that need types would judge the generated folder before it exists, so only layout and order are fixed.
  const fix = ({ ruleId }: { ruleId: string | null }): boolean =>
    /^@stylistic\/|order$|sort|newline|spac(e|ing)|(^|\/)(indent|semi|quotes|comma-dangle|no-multiple-empty-lines|padded-blocks)$/.test(
      ruleId ?? '',
    );
  return async (file, text) => {
    if (file.endsWith('.json')) return text;
    linter ??= new (load() as Eslint).ESLint({ cwd: root, fix });
    return (await linter.lintText(text, { filePath: file }))[0]?.output ?? text;
  };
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
