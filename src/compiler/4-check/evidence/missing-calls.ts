// Finds a call that the zod in use does not have, in a schema whose evaluation threw.
import { createRequire } from 'node:module';
import { isZodSpecifier } from '../../../adapters/index.js';
import type { Registration } from '../../../model/catalog.js';
import { initializerOf, type PackageMeaning } from '../../../program/program.js';
import { accessedName, alternativesOf, isAccess, isFunction, unwrap, walkValues } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { zodMethod } from '../../../program/zod-api.js';
import { FieldSearch } from '../source/fields.js';
import { rangeOf } from '../source/ranges.js';
import type { Sites } from './sites.js';
import type { MissingCall } from './types.js';

type Members = Record<string, unknown>;

export function missingCall(sites: Sites, registration: Registration): MissingCall | undefined {
  const site = sites.of(registration);
  if (!site || registration.unreached?.code !== 'threw') return undefined;
  const search = new FieldSearch(sites, registration.name);
  const pending = new Set<ts.Node>(
    ['input', 'output'].flatMap(role => search.narrow(sites.schemas(site, role as 'input'))),
  );
  let missing: MissingCall | undefined;
  for (const root of pending) {
    walkValues(root, node => {
      const declaration = ts.isIdentifier(node) ? sites.analysis.program.declarationOf(node) : undefined;
      const value = declaration && initializerOf(declaration);
      if (value) pending.add(value);
      if (ts.isCallExpression(node)) missing ??= inspect(sites, node);
      // A callback or a branch may never run.
      return !missing && !isFunction(node) && !alternativesOf(node);
    });
  }
  return missing;
}

function inspect(sites: Sites, call: ts.CallExpression): MissingCall | undefined {
  const { program, schemas } = sites.analysis;
  const callee = unwrap(call.expression);
  const library = libraryOf(sites, callee);
  const zod = library && load(program.project.packageFile(library.specifier, program.fileOf(library.source)));
  if (!zod || call.questionDotToken || ts.isOptionalChain(callee)) return undefined;
  const major = 'core' in zod ? 4 : 3;
  const found = (name: string): MissingCall => ({ name, major, location: rangeOf(program, callee) });
  const path = program.packageOf(callee)?.path.filter(key => key !== 'z' && key !== 'default');
  if (path) {
    const value = path.reduce<unknown>((owner, key) => (owner as Members | undefined)?.[key], zod);
    return value === undefined ? found(`z.${path.join('.')}`) : undefined;
  }
  // A project may add methods of its own to zod, so only those of the other major version count.
  const name = accessedName(callee) ?? '';
  const isOfOther = zodMethod(name, major === 3 ? 4 : 3) && !zodMethod(name, major);
  return isOfOther && isAccess(callee) && schemas.isSchema(callee.expression) ? found(`.${name}`) : undefined;
}

/** The zod at the start of a chain of calls. */
function libraryOf(sites: Sites, callee: ts.Expression): PackageMeaning | undefined {
  const library = sites.analysis.program.packageOf(callee);
  if (library) return isZodSpecifier(library.specifier) ? library : undefined;
  const receiver = isAccess(callee) ? unwrap(callee.expression) : undefined;
  return receiver && ts.isCallExpression(receiver) ? libraryOf(sites, unwrap(receiver.expression)) : undefined;
}

function load(file: string | undefined): Members | undefined {
  try {
    return file === undefined ? undefined : (createRequire(file)(file) as Members);
  } catch {
    // Then the evaluation's own error is all that can be said.
    return undefined;
  }
}
