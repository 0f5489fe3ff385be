import { inventoryOf } from '../../../compiler/inventory/index.js';
import { analyzeProjects } from '../../../compiler/workspace.js';
import { totalOf } from '../../../compiler/workspace-total.js';
import { UserError } from '../../../model/errors.js';
import { toJson } from '../../../report/formats/json.js';
import { listMarkdown } from '../../../report/formats/list-markdown.js';
import { listPretty } from '../../../report/formats/list-pretty.js';
import { plain, plural, withProgress } from '../../../report/terminal.js';
import { EXIT } from '../exit.js';
import { baseOf, commandFor, openProjects } from '../open-project.js';
import type { ListFlags } from '../usage/list.js';

const FORMATS = { pretty: listPretty, json: toJson, markdown: listMarkdown };
const NO_TOOLS =
  'Schemas were found, but no tool. If the server lists its tools itself, run it: mcp-aot list --entry <file>[#export]';

export async function list(dir: string, { format, ...flags }: ListFlags): Promise<number> {
  const projects = openProjects(dir, flags);
  const { root } = baseOf(projects);
  const packages = await withProgress(onProgress =>
    analyzeProjects(projects, { onProgress, assumeWired: true, command: commandFor('list', dir) }),
  );
  const { summary, whyEmpty } = totalOf(root, packages);
  if (whyEmpty) throw new UserError(whyEmpty);
  const inventory = inventoryOf(root, packages, summary);
  if (inventory.tools.length === 0) throw new UserError(NO_TOOLS);
  console.log(FORMATS[format](inventory));
  // A reference that lacks tools must not look whole, but the remark does not belong in it.
  if (format === 'markdown') for (const note of inventory.notes) console.error(plain(note));
  if (summary.errors > 0) console.error(`"mcp-aot check" finds ${plural(summary.errors, 'error')} in these tools.`);
  return EXIT.done;
}
