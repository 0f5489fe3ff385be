// Small config files that tell GitHub and the project's formatter that the folder is generated.
import { dependencyNames, manifestIn } from '../manifests.js';
import { installedPackage } from '../packages.js';
import { findUp } from '../paths.js';
import type { Project } from '../project.js';
import { readTextFile } from '../text-file.js';
import { workspaceAround } from '../workspace.js';
import { GENERATED_MARK, TOOLS_FILE } from './names.js';

// With the JavaScript parser, `requirePragma` skips JSON files too.
const PRETTIER = `# ${GENERATED_MARK}. It makes Prettier skip this folder.
requirePragma: true
overrides:
  - files: ['*.json', '*.jsonc', '.prettierrc']
    options: { parser: babel }
`;

const BIOME = `// ${GENERATED_MARK}. It makes Biome skip this folder.
{
  "root": false,
  "formatter": { "enabled": false },
  "linter": { "enabled": false },
  "assist": { "enabled": false }
}
`;

const OXFMT = `// ${GENERATED_MARK}. It makes oxfmt skip this folder.
{ "ignorePatterns": ["*"] }
`;

const GIT_ATTRIBUTES = `# ${GENERATED_MARK}. GitHub folds these files in a diff, but for the list of tools.
* linguist-generated
${TOOLS_FILE} -linguist-generated
`;

/** Decided by committed files where possible, so that every checkout generates the same folder. */
export function toolConfigs({ root, kind }: Project): Record<string, string> {
  if (kind === 'output') return {};
  const biomeConfig = findUp(root, ['biome.json', 'biome.jsonc']);
  const isOldBiome =
    biomeConfig &&
    (installedPackage('@biomejs/biome', root)?.version.startsWith('1.') ??
      readTextFile(biomeConfig)?.text.includes('/schemas/1.'));
  const usesOxfmt =
    findUp(root, ['.oxfmtrc.json', '.oxfmtrc.jsonc', 'oxfmt.config.ts']) ??
    [root, workspaceAround(root)?.root].some(
      folder => folder && dependencyNames(manifestIn(folder, root)).includes('oxfmt'),
    );
  return {
    '.gitattributes': GIT_ATTRIBUTES,
    '.prettierrc': PRETTIER,
    ...(biomeConfig && !isOldBiome && { 'biome.jsonc': BIOME }),
    ...(usesOxfmt && { '.oxfmtrc.jsonc': OXFMT }),
  };
}
