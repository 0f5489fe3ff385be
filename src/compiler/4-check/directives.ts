// Finds the disable comments that name no rule, or that have silenced nothing.
import { closest } from 'fastest-levenshtein';
import type { Catalog } from '../../model/catalog.js';
import type { Diagnostic } from '../../model/diagnostics.js';
import type { Project } from '../../project/project.js';
import { quote, type Rule } from './rule.js';
import { disableComment } from './rules/disable-comment.js';
import { RULES } from './rules/index.js';
import { notCompiled } from './rules/not-compiled.js';
import { settingOf } from './settings.js';
import type { Directive, Directives } from './suppression.js';

export function checkDirectives(project: Project, catalog: Catalog, directives: Directives): Diagnostic[] {
  const { level: severity } = settingOf(disableComment, project.config);
  if (severity === 'off') return [];
  // What `not-compiled` finds depends on the command.
  const isSteady = (rule: Rule): boolean => rule !== notCompiled && settingOf(rule, project.config).level !== 'off';
  const judged = hasSeenAll(project, catalog) ? RULES.filter(isSteady).map(({ name }): string => name) : [];
  return project.editable
    .flatMap(file => directives.in(file))
    .flatMap(directive =>
      [...unknownNames(directive), ...idleNames(directive, judged)].map(message => ({
        rule: disableComment.name,
        severity,
        message,
        ...directive.range,
        tool: null,
        pointer: null,
        cause: message,
      })),
    );
}

/** A comment may be meant for a tool that this run did not get to see. */
function hasSeenAll({ kind, workspace, takesGuests }: Project, { registrations, gaps = [] }: Catalog): boolean {
  const isWhole = registrations.every(one => !one.unreached && !one.unknownKeys && one.presence !== 'absent');
  return (
    kind === 'repository' && !workspace && !takesGuests && gaps.length === 0 && isWhole && registrations.length > 0
  );
}

function unknownNames({ names }: Directive): string[] {
  const known: string[] = RULES.map(({ name }) => name);
  const unknown = names.filter(name => !known.includes(name));
  // The words of a reason that lacks its dashes are one mistake.
  if (unknown.length > 1) return [`${unknown.map(quote).join(', ')} are no rules. Put " -- " before a reason.`];
  return unknown.map(name => `${quote(name)} is no rule. Did you mean ${quote(closest(name, known))}?`);
}

function idleNames({ names, silenced }: Directive, judged: string[]): string[] {
  const idle = names.filter(name => judged.includes(name) && !silenced.has(name));
  const isIdle = names.length === 0 ? judged.length > 0 && silenced.size === 0 : idle.length === names.length;
  if (isIdle) return ['This comment silences nothing. Remove it, or put it on the line above the finding.'];
  return idle.map(name => `The next line has no finding of ${quote(name)}. Remove that name from the comment.`);
}
