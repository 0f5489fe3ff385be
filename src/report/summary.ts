import type { Summary } from '../model/summary.js';
import { plural } from './terminal.js';

export function summaryLine({ tools, others, errors, warnings }: Summary, verb: 'compiled' | 'checked'): string {
  const missed = tools.total - tools[verb];
  const parts = [
    tools.total > 0 || others.total === 0 ? `${tools[verb]} of ${plural(tools.total, 'tool')}` : undefined,
    others.total > 0
      ? `${others[verb]} of ${plural(others.total, 'other schema')} (prompts, elicitations, converter calls)`
      : undefined,
  ];
  const rest = missed > 0 && verb === 'checked' ? `; ${plural(missed, 'tool')} could not be reached` : '';
  const counts = `${plural(errors, 'error')}, ${plural(warnings, 'warning')}`;
  return `${verb === 'compiled' ? 'Compiled' : 'Checked'} ${parts.filter(Boolean).join(' and ')}${rest}. ${counts}.`;
}
