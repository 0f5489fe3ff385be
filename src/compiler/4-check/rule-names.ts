// Its declaration file spells the names out, so that the package's types need none of the compiler's.
import { RULES } from './rules/index.js';

export const RULE_NAMES = RULES.map(({ name }) => name);

export type RuleName = (typeof RULE_NAMES)[number];
