// The level and the options that the config gives each rule.
import type { RuleInfo } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import { type Config, CONFIG_FILE, explainUnknownKey } from '../../project/config.js';
import type { Rule } from './rule.js';
import { RULES } from './rules/index.js';

export interface Setting {
  level: RuleInfo['level'];
  options: unknown;
}

export function settingOf(rule: Rule, { rules }: Config): Setting {
  const given = rules[rule.name];
  const [level = rule.level, options = {}] = Array.isArray(given) ? given : [given];
  const refuse = (text: string): never => {
    throw new UserError(`${CONFIG_FILE}: "rules.${rule.name}": ${text}.`);
  };
  if (!rule.options) return Object.keys(options).length > 0 ? refuse('This rule has no options') : { level, options };
  const { data, error } = rule.options.safeParse(options);
  const issues = error?.issues.map(({ path, message }) => [...path, message].join(': '));
  return issues ? refuse(issues.join('. ')) : { level, options: data };
}

/** Throws if the config names a rule that does not exist, or gives a rule options that it does not take. */
export function refuseUnknownRules(config: Config): void {
  const known: string[] = RULES.map(({ name }) => name);
  const unknown = Object.keys(config.rules).filter(name => !known.includes(name));
  if (unknown.length > 0)
    throw new UserError(`${CONFIG_FILE}: ${unknown.map(name => explainUnknownKey(name, known, 'rules')).join(' ')}`);
  for (const rule of RULES) settingOf(rule, config);
}
