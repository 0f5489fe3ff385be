import { execFileSync } from 'node:child_process';

export const median = values => values.toSorted((a, b) => a - b)[values.length >> 1];
export const figure = value => value.toFixed(value >= 100 ? 0 : value >= 10 ? 1 : 2);
export const ratio = (a, b) => `${(a / b).toFixed(a / b >= 10 ? 0 : 2)}x`;

export function probe(mode, ...variants) {
  const args = ['--expose-gc', 'bench/probe.js', mode, variants[0].sdk, ...variants.map(({ outfile }) => outfile)];
  return JSON.parse(execFileSync(process.execPath, args, { maxBuffer: 2 ** 28 }));
}

export function printTable(title, head, rows) {
  const lines = [head, head.map((_, column) => (column === 0 ? '---' : '--:')), ...rows];
  console.log(`### ${title}\n\n${lines.map(cells => `| ${cells.join(' | ')} |`).join('\n')}\n`);
}
