import fs from 'node:fs';
import { bundle, range } from './projects.js';
import { figure, median, printTable, probe, ratio } from './report.js';

const VARIANTS = [
  ['Plain, inline', 'inline', 'plain'],
  ['Plain, hoisted', 'hoisted', 'plain'],
  ['Hand-written memo', 'memo', 'plain'],
  ['generate', 'inline', 'generate'],
  ['Plugin', 'inline', 'plugin'],
];
const COLUMNS = {
  list: 'Warm list, ms',
  call: 'Warm call, ms',
  start: 'Cold start, ms',
  heap: 'Heap, MB',
  firstCall: 'First call, ms',
  size: 'Bundle, kB',
};

/** Measures every variant of one workload, prints its table, and gives its rows. */
export async function compareVariants(workload) {
  const { sdk, tools, fields } = workload;
  const variants = [];
  for (const [name, style, how] of VARIANTS) variants.push({ name, ...(await bundle({ ...workload, style }, how)) });
  variants.push({ name: 'Floor: one tool', ...(await bundle({ ...workload, style: 'hoisted', tools: 1 }, 'plain')) });

  const warm = probe('warm', ...variants);
  const rounds = range(15).map(() => variants.map(variant => probe('cold', variant)));
  if (new Set(rounds[0].slice(0, -1).map(({ answer }) => answer)).size !== 1)
    throw new Error('The variants answer differently.');
  const rows = variants.map(({ name, outfile }, index) => ({
    name,
    list: median(warm[index].list),
    call: median(warm[index].call),
    ...Object.fromEntries(
      ['start', 'heap', 'firstCall'].map(key => [key, median(rounds.map(round => round[index][key]))]),
    ),
    size: fs.statSync(outfile).size / 1000,
  }));

  const [inline, , memo, generate, plugin] = rows;
  const cells = (label, cell) => [label, ...Object.keys(COLUMNS).map(cell)];
  const gain = (label, rival, ours) => cells(`_${label}_`, key => ratio(rival[key], ours[key]));
  printTable(
    `${tools} tools of ${fields} fields, SDK ${sdk} with zod ${sdk === 'v1' ? 3 : 4}`,
    ['', ...Object.values(COLUMNS)],
    [
      ...rows.map(row => cells(row.name, key => figure(row[key]))),
      gain('Inline ÷ generate', inline, generate),
      gain('Memo ÷ generate', memo, generate),
      gain('Memo ÷ plugin', memo, plugin),
    ],
  );
  return rows;
}

export async function compareVaryingSchemas() {
  const rows = [];
  for (const sdk of ['v2', 'v1']) {
    const make = (style, how, tools = 53, fields = 25) => bundle({ sdk, style, tools, fields }, how);
    const lists = async (...specs) => {
      const variants = [];
      for (const spec of specs) variants.push(await make(...spec));
      return probe('lists', ...variants).map(({ list }) => median(list));
    };
    const [rebuilt, hoisted] = await lists(['rebuilt', 'plugin'], ['hoisted', 'plugin']);
    const [unique, plain] = await lists(['unique', 'plugin'], ['unique', 'plain']);
    const heaps = probe('heap', await make('unique', 'plugin', 10, 5));
    const against = (ours, other) => `${figure(ours)} ÷ ${figure(other)} = ${ratio(ours, other)}`;
    rows.push([sdk, against(rebuilt, hoisted), against(unique, plain), heaps.map(figure).join(', ')]);
  }
  printTable(
    'Schemas that vary',
    ['SDK', 'Rebuilt roots ÷ hoisted, ms', 'All new ÷ plain, ms', 'Heap after 1,000, 5,000 and 10,000 requests, MB'],
    rows,
  );
}
