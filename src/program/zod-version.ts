// Which zod an import loads, as far as it bears on sharing a schema.
import { isVersionAtLeast } from '../project/packages.js';
import { cached } from './cached.js';
import type { PackageMeaning, Program } from './program.js';
import type { ZodMajor } from './zod-api.js';

export interface ZodVersion {
  /** Unknown where zod is not installed and the specifier does not say. */
  major?: ZodMajor;
  /** Whether each parse gets a shallow copy of a default. Zod 4 has done so since 4.1.12. */
  clonesDefaults: boolean;
}

const MAJOR_OF_FOLDER: Record<string, ZodMajor> = { v3: 3, v4: 4, mini: 4, 'v4-mini': 4 };

const versions = new WeakMap<Program, Map<string, ZodVersion>>();

export function zodVersionOf(program: Program, { specifier, source }: PackageMeaning): ZodVersion {
  const file = program.fileOf(source);
  const known = cached(versions, program, () => new Map<string, ZodVersion>());
  return cached(known, `${specifier} ${file}`, () =>
    versionOf(specifier, program.project.installed('zod', file)?.version),
  );
}

function versionOf(specifier: string, installed: string | undefined): ZodVersion {
  const installedMajor = installed === undefined ? undefined : isVersionAtLeast(installed, '4') ? 4 : 3;
  const major = MAJOR_OF_FOLDER[specifier.split('/')[1] ?? ''] ?? installedMajor;
  return { major, clonesDefaults: major === 4 && isVersionAtLeast(installed ?? '0', '4.1.12') };
}

/**
 * Whether a handler gets a copy of an array or object that is given as a default. The copy is one level deep. Zod 3
 * parses the default, so it makes one only if the schema `rebuilds` its input, which `z.any()` does not.
 */
export function copiesDefault({ major, clonesDefaults }: ZodVersion, rebuilds: boolean): boolean {
  return major === 3 ? rebuilds : clonesDefaults;
}
