import { wireForm } from '../../../contract/wire-form.js';
import { toJson } from '../../../report/formats/json.js';
import { listPretty } from '../../../report/formats/list-pretty.js';
import { fullReference } from '../../../report/reference.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { sectionsOf } from '../../docs/sections.js';
import { readContracts } from '../../sources/index.js';
import { inventoryOfReading } from '../../sources/inventory.js';
import { EXIT } from '../exit.js';
import { commandFor } from '../open-project.js';
import type { ListFlags } from '../usage/list.js';

export async function list(target: string, { format, ...flags }: ListFlags): Promise<number> {
  const reading = await withProgress(onProgress =>
    readContracts(target, flags, { onProgress, assumeWired: false, command: commandFor('list', target) }),
  );
  for (const remark of reading.remarks ?? []) console.error(remark);
  const inventory = await inventoryOfReading(reading);
  const formats = {
    pretty: () => listPretty(inventory),
    json: () => toJson(inventory),
    mcp: () => toJson(wireForm(reading.parts.map(({ contract }) => contract))),
    markdown: () => `## Tools\n\n${fullReference(sectionsOf(reading), 3)}`,
  };
  console.log(formats[format]());
  // A saved list or a reference that lacks tools must not look whole, but the remark does not belong in it.
  if (format === 'markdown' || format === 'mcp') for (const note of inventory.notes) console.error(plain(note));
  const errors = reading.parts.reduce((sum, { code }) => sum + (code?.result.summary.errors ?? 0), 0);
  if (errors > 0) console.error(`"mcp-aot check" finds ${plural(errors, 'error')} in these tools.`);
  return EXIT.done;
}
