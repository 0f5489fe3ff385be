// What a request costs in CPU time on each shape of server: plain, with a memo, with the plugin, and at the limit.
import { spawn } from 'node:child_process';
import readline from 'node:readline';
import { bundleProject, projectWith } from './projects.js';
import { figure, median, printTable, ratio } from './report.js';
import { limitOf, SHAPES, sourceOf } from './shapes.js';

const [WARM_UP, ROUNDS] = [20, 21];

async function start(sdk, source, usesPlugin) {
  const outfile = await bundleProject(projectWith(source), usesPlugin);
  const child = spawn(process.execPath, ['bench/probe.js', 'cpu', sdk, outfile], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const answers = readline.createInterface(child.stdout)[Symbol.asyncIterator]();
  const next = async () => JSON.parse((await answers.next()).value);
  const { tools } = JSON.parse(await next()).result;
  return { tools, time: request => (child.stdin.write(`${request}\n`), next()), stop: () => child.stdin.end() };
}

/** The variants take turns, so that a noisy machine slows them alike. */
async function measure(sdk, shape, count) {
  const plainSource = sourceOf(sdk, shape.plain(count, sdk));
  const plain = await start(sdk, plainSource);
  const variants = [
    plain,
    await start(sdk, sourceOf(sdk, shape.memo(count, sdk), !shape.isLowLevel)),
    await start(sdk, plainSource, true),
    await start(sdk, sourceOf(sdk, limitOf(shape, sdk, plain.tools))),
  ];
  if (new Set(variants.map(({ tools }) => JSON.stringify(tools))).size !== 1)
    throw new Error('The variants list differently.');
  const cells = [];
  for (const request of ['call', 'list']) {
    const times = variants.map(() => []);
    for (let round = 0; round < WARM_UP + ROUNDS; round++)
      for (const [index, variant] of variants.entries()) times[index].push(await variant.time(request));
    const [before, memo, ours, limit] = times.map(all => median(all.slice(all.length / 2)));
    cells.push([
      ...[before, memo, ours, limit].map(figure),
      ratio(before, ours),
      ratio(ours, memo),
      ratio(ours, limit),
    ]);
  }
  for (const variant of variants) variant.stop();
  return cells;
}

export async function compareShapes(sdks = ['v2', 'v1'], counts = [53, 530]) {
  for (const sdk of sdks) {
    const rows = [];
    for (const [name, shape] of Object.entries(SHAPES))
      for (const count of counts) {
        const [call, list] = await measure(sdk, shape, count);
        rows.push([`${name}, ${count} tools`, 'call', ...call], ['', 'list', ...list]);
      }
    const head = ['Server', 'Request', 'Plain', 'Memo', 'Ours', 'Limit', 'Plain ÷ ours', 'Ours ÷ memo', 'Ours ÷ limit'];
    printTable(`Milliseconds of CPU for a request, SDK ${sdk} with zod ${sdk === 'v1' ? 3 : 4}`, head, rows);
  }
}
