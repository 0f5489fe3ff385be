import { figure } from './report.js';

const PANELS = { list: 'Warm tools/list, ms', start: 'Cold start, ms', heap: 'Heap, MB' };
const LABEL_WIDTH = 135;
const PANEL_WIDTH = 225;
const ROW_HEIGHT = 26;

/** Bar charts of one workload's rows, as SVG. */
export function chart(title, rows) {
  const y = index => 64 + index * ROW_HEIGHT;
  const labels = rows.map(({ name }, index) => `<text x="12" y="${y(index) + 13}">${name}</text>`);
  const panels = Object.entries(PANELS).flatMap(([key, heading], panel) => {
    const x = LABEL_WIDTH + panel * PANEL_WIDTH;
    const most = Math.max(...rows.map(row => row[key]));
    const bars = rows.map((row, index) => {
      const width = Math.max(1, Math.round((row[key] / most) * (PANEL_WIDTH - 55)));
      const fill = /generate|Plugin/.test(row.name) ? '#0b6bcb' : '#9aa4af';
      return `<rect x="${x}" y="${y(index)}" width="${width}" height="18" fill="${fill}"/><text x="${x + width + 5}" y="${y(index) + 13}">${figure(row[key])}</text>`;
    });
    return [`<text x="${x}" y="54" font-weight="bold">${heading}</text>`, ...bars];
  });
  const size = `width="${LABEL_WIDTH + 3 * PANEL_WIDTH}" height="${y(rows.length) + 6}"`;
  return `<svg xmlns="http://www.w3.org/2000/svg" ${size} font-family="sans-serif" font-size="12" fill="#1f2328">
<rect width="100%" height="100%" fill="#ffffff"/>
<text x="12" y="24" font-size="14" font-weight="bold">${title}</text>
${[...labels, ...panels].join('\n')}
</svg>
`;
}
