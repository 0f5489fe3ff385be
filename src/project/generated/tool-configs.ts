// Small config files that keep the project's formatter out of the generated folder.
import { installedPackage } from '../packages.js';
import { findUp } from '../paths.js';
import type { Project } from '../project.js';
import { readTextFile } from '../text-file.js';
import { GENERATED_MARK } from './names.js';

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

/** Decided by committed files where possible, so that every checkout generates the same folder. */
export function toolConfigs({ root }: Project): Record<string, string> {
  const biomeConfig = findUp(root, ['biome.json', 'biome.jsonc']);
  const isOldBiome =
    biomeConfig &&
    (installedPackage('@biomejs/biome', root)?.version.startsWith('1.') ??
      readTextFile(biomeConfig)?.text.includes('/schemas/1.'));
  return { '.prettierrc': PRETTIER, ...(biomeConfig && !isOldBiome && { 'biome.jsonc': BIOME }) };
}
