// Finds the marked regions of a Markdown file, and fills them.
import { UserError } from '../../model/errors.js';
import type { ReferenceSection } from '../../model/reference.js';
import { lineEnding } from '../../project/text-file.js';
import { splitAtFences } from '../../report/markdown.js';
import { fullReference, shortReference } from '../../report/reference.js';

export const MARKERS = '<!-- mcp-aot:tools --> and <!-- /mcp-aot:tools -->';
const MARKER = /^\uFEFF? {0,3}<!--\s*(\/?)mcp-aot:tools(?:\s+(.*?))?\s*-->\s*$/;

export interface Region {
  /** The indexes of the markers' lines. */
  open: number;
  close: number;
  isFull: boolean;
  package?: string;
  /** That of the last heading above it. */
  level: number;
}

const linesWithEnds = (text: string): string[] => text.split(/(?<=\n)/);

/** A marker counts only on a line of its own, outside a code block. `label` names the file in an error. */
export function regionsIn(text: string, label: string): Region[] {
  const refuse = (index: number, cause: string): never => {
    throw UserError.at({ file: label, line: index + 1 }, cause);
  };
  const prose = splitAtFences(linesWithEnds(text))
    .filter(({ language }) => language === undefined)
    .flatMap(({ lines, start }) => lines.map((line, offset) => ({ line, index: start + offset })));
  const regions: Region[] = [];
  let opened: Omit<Region, 'close'> | undefined;
  let level = 1;
  for (const { line, index } of prose) {
    const [marker, isClosing, options = ''] = MARKER.exec(line) ?? [];
    if (!marker) level = (!opened && /^\uFEFF?(#{1,6})\s/.exec(line)?.[1]!.length) || level;
    else if (!isClosing && !opened)
      opened = { open: index, level, ...optionsOf(options, cause => refuse(index, cause)) };
    else if (isClosing && opened) {
      regions.push({ ...opened, close: index });
      opened = undefined;
    } else refuse(index, `this marker is out of order. Write ${MARKERS} in pairs.`);
  }
  return opened ? refuse(opened.open, 'this marker has no <!-- /mcp-aot:tools --> after it.') : regions;
}

function optionsOf(text: string, refuse: (cause: string) => never): Pick<Region, 'isFull' | 'package'> {
  const words = text.split(/\s+/).filter(Boolean);
  const unknown = words.find(word => word !== 'full' && !word.startsWith('package='));
  if (unknown)
    refuse(`the marker has no option ${JSON.stringify(unknown)}. Its options are full and package=<folder>.`);
  return { isFull: words.includes('full'), package: words.find(word => word !== 'full')?.slice('package='.length) };
}

export function fillRegions(text: string, regions: Region[], sections: ReferenceSection[], label: string): string {
  const lines = linesWithEnds(text);
  for (const { open, close, isFull, level, package: folder } of regions.toReversed()) {
    const chosen = sections.filter(section => folder === undefined || section.package === folder);
    if (chosen.length === 0 && folder !== undefined)
      throw UserError.at({ file: label, line: open + 1 }, `no package in ${JSON.stringify(folder)} has tools.`);
    const reference = (isFull ? fullReference : shortReference)(chosen, level + 1);
    // Prettier would align the tables and wrap the text, and the file would then be stale.
    const filling = `<!-- prettier-ignore-start -->\n\n${reference}\n\n<!-- prettier-ignore-end -->\n`;
    lines.splice(open + 1, close - open - 1, filling.replaceAll('\n', lineEnding(lines[open]!)));
  }
  return lines.join('');
}
