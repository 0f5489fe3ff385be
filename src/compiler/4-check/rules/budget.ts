import { tokensOf } from '../../../contract/sizes.js';
import { defineRule, quote } from '../rule.js';
import { overflow } from '../running-total.js';

const HELP = 'Run "mcp-aot list" to see what costs most.';

export const budget = defineRule({
  name: 'budget',
  level: 'error',
  bindsEveryVariant: true,
  description: 'A tool or the whole list costs a model more tokens than "budget" in the config allows.',
  help: `Shorten descriptions, drop fields, or raise the budget. ${HELP}`,
  each({ served }, { config }) {
    const { toolTokens } = config.budget;
    const tokens = served && toolTokens !== undefined ? tokensOf(served) : 0;
    if (tokens <= (toolTokens ?? 0)) return [];
    return [{ message: `It costs about ${tokens} tokens, and "budget.toolTokens" allows ${toolTokens}. ${HELP}` }];
  },
  server(tools, { config }) {
    const { tokens } = config.budget;
    if (tokens === undefined) return [];
    const costs = new Map(tools.map(tool => [tool, tokensOf(tool.served!)]));
    const over = overflow(tools, tokens, tool => costs.get(tool)!);
    if (!over) return [];
    const heaviest = [...costs]
      .sort(([, a], [, b]) => b - a)
      .slice(0, 3)
      .map(([{ served }, cost]) => `${quote(served!.name)} (${cost})`);
    const problem = `With this tool the list passes the ${tokens} tokens that "budget.tokens" allows. It costs about ${over.total} in all`;
    return [{ about: over.about, message: `${problem}, most of all ${heaviest.join(', ')}. ${HELP}` }];
  },
});
