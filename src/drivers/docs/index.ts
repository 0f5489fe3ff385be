// Works out what `docs` would write, and writes nothing.
import path from 'node:path';
import { UserError } from '../../model/errors.js';
import type { ReferenceSection } from '../../model/reference.js';
import { CONFIG_FILE, loadConfig } from '../../project/config.js';
import { readJsonFile } from '../../project/json-file.js';
import { readTextFile, type TextFile } from '../../project/text-file.js';
import type { FileChange } from '../../project/write-files.js';
import { explainGap } from '../../report/reasons.js';
import type { Reading } from '../sources/index.js';
import { isBundleManifest, withTools } from './manifest.js';
import { fillRegions, MARKERS, regionsIn } from './markers.js';
import { sectionsOf } from './sections.js';

const SHOWN_KEYS = ['description', 'title', 'annotations'];
const CAUSES_SHOWN = 5;

/** A file that holds a list of the tools. */
export interface Document {
  file: string;
  before: TextFile;
  showsArguments: boolean;
  update(sections: ReferenceSection[]): string;
}

/** The files that the config names, or else whichever of README.md and manifest.json asks for the tools. */
export function documentsIn(root: string): Document[] {
  const { docs: named } = loadConfig(root);
  const documents = (named ?? ['README.md', 'manifest.json']).flatMap(name => {
    const found = documentAt(path.resolve(root, name), name, !!named);
    if (found || !named) return found ?? [];
    const wanted = name.endsWith('.json') ? "an MCP bundle's manifest" : `a file with the lines ${MARKERS}`;
    throw new UserError(`${name}: ${CONFIG_FILE} names it under "docs", but it is not ${wanted}.`);
  });
  if (documents.length > 0) return documents;
  throw new UserError(`README.md: put the two lines ${MARKERS} where the tools should be listed.`);
}

function documentAt(file: string, label: string, isNamed: boolean): Document | undefined {
  const before = readTextFile(file, label);
  if (!before) return undefined;
  if (file.endsWith('.json')) {
    const manifest = readJsonFile(file, label)!;
    if (!isBundleManifest(manifest) || !(isNamed || 'tools' in manifest)) return undefined;
    return { file, before, showsArguments: false, update: sections => withTools(before.text, manifest, sections) };
  }
  const regions = regionsIn(before.text, label);
  if (regions.length === 0) return undefined;
  const showsArguments = regions.some(({ isFull }) => isFull);
  return { file, before, showsArguments, update: sections => fillRegions(before.text, regions, sections, label) };
}

export function changesOf(documents: Document[], reading: Reading): FileChange[] {
  refuseIncomplete(
    reading,
    documents.some(({ showsArguments }) => showsArguments),
  );
  const sections = sectionsOf(reading);
  return documents
    .map(document => ({ file: document.file, before: document.before, after: document.update(sections) }))
    .filter(({ before, after }) => before.text !== after);
}

/** A table that lacks a tool would look whole. */
function refuseIncomplete({ parts, whyEmpty, advice }: Reading, showsArguments: boolean): void {
  if (whyEmpty) throw new UserError(whyEmpty);
  const needed = showsArguments ? [...SHOWN_KEYS, 'inputSchema'] : SHOWN_KEYS;
  const causes = parts.flatMap(({ contract }) => [
    ...contract.gaps.map(explainGap),
    ...contract.tools.flatMap(({ key, definition, unknownKeys = [], location }) => {
      const lacking =
        key === undefined ? ['name'] : definition ? unknownKeys.filter(one => needed.includes(one)) : ['definition'];
      const tool = key === undefined ? `the tool at ${location?.file}:${location?.line}` : JSON.stringify(key);
      return lacking.length > 0 ? `The ${lacking.join(' and ')} of ${tool} could not be read.` : [];
    }),
  ]);
  if (causes.length === 0) return;
  const rest = causes.length > CAUSES_SHOWN ? [`There are ${causes.length - CAUSES_SHOWN} more of these.`] : [];
  const heading = 'The list of tools is incomplete, so nothing was written.';
  throw new UserError([heading, ...causes.slice(0, CAUSES_SHOWN), ...rest, ...(advice ? [advice] : [])].join('\n'));
}
