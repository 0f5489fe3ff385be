// npm run bench -- [shapes] [servers] [varying] [build] [check] [scaling] [diff] [--chart file.svg]
import fs from 'node:fs';
import os from 'node:os';
import { parseArgs } from 'node:util';
import { compareBuilds } from './builds.js';
import { chart } from './chart.js';
import { compareChecks } from './checks.js';
import { compareDiffs } from './diff.js';
import { compareShapes } from './requests.js';
import { compareScaling } from './scaling.js';
import { compareVariants, compareVaryingSchemas } from './servers.js';

const { values, positionals } = parseArgs({ allowPositionals: true, options: { chart: { type: 'string' } } });
const isWanted = part => positionals.length === 0 || positionals.includes(part);

console.log(`Node ${process.versions.node}, ${os.availableParallelism()} cores of ${os.cpus()[0].model}\n`);
if (isWanted('shapes')) await compareShapes();
for (const sdk of isWanted('servers') ? ['v2', 'v1'] : []) {
  for (const [tools, fields] of [
    [15, 5],
    [53, 25],
  ]) {
    const rows = await compareVariants({ sdk, tools, fields });
    if (values.chart && sdk === 'v2' && tools === 53)
      fs.writeFileSync(values.chart, chart('53 tools of 25 fields, SDK v2 with zod 4. Shorter is better.', rows));
  }
}
if (isWanted('varying')) await compareVaryingSchemas();
if (isWanted('build')) compareBuilds();
if (isWanted('check')) await compareChecks();
if (isWanted('scaling')) compareScaling();
if (isWanted('diff')) compareDiffs();
