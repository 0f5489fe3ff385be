import { plural } from '../../../report/terminal.js';
import { cached } from '../../../program/cached.js';
import { defineRule } from '../rule.js';
import type { Subject } from '../subject.js';

export const argumentsConfig = defineRule({
  name: 'arguments-config',
  level: 'warning',
  description: '"arguments" in the config has no effect on a tool.',
  help: 'Its calls are neither repaired nor checked for unknown names. Register it on an McpServer that is wired.',
  project(subjects, { config }) {
    if (!config.arguments.repair && config.arguments.unknown !== 'refuse') return [];
    const handler = subjects[0]?.evidence.ownCallHandler?.();
    const byCause = new Map<string, Subject[]>();
    for (const tool of subjects.filter(({ served, evidence }) => served && !evidence.hasNoCode)) {
      const cause = causeOf(tool, handler) ?? (config.arguments.repair ? whyUnrepaired(tool) : undefined);
      if (cause) cached(byCause, cause, () => []).push(tool);
    }
    return [...byCause].map(([cause, [first, ...others]]) => {
      const more = others.length > 0 ? ` or ${plural(others.length, 'other')}` : '';
      const setting = causeOf(first!, handler) ? 'arguments' : 'repair';
      return { about: first!, message: `"${setting}" has no effect on this tool${more}, since ${cause}` };
    });
  },
});

function causeOf(tool: Subject, handler: string | undefined): string | undefined {
  if (!tool.isOnMcpServer) return 'only an McpServer validates calls. Mend its arguments in the handler.';
  const explanation = tool.registration.unwired && tool.explain(tool.registration.unwired);
  if (explanation) return `${explanation.cause}. ${explanation.remedy}`;
  return (
    handler &&
    `the tools/call handler at ${handler} replaces the SDK's. If it passes calls on, or is another server's, turn this rule off.`
  );
}

function whyUnrepaired(tool: Subject): string | undefined {
  if (tool.facts('input')?.isFromJson)
    return 'the validator of fromJsonSchema does not say where a fault is. Write the schema with zod.';
  return tool.evidence.hasScopeChallenge?.()
    ? 'a scopeChallenge judges a call as it was sent. Mend its arguments in the schema, or turn this rule off.'
    : undefined;
}
