import { quote, type Rule } from '../rule.js';

export const toolName: Rule = ({ registration: { kind, name } }) => {
  if (kind !== 'tool' || name === undefined || /^[\w-]{1,64}$/.test(name)) return [];
  const repaired = name.replace(/[^\w-]+/g, '_').slice(0, 64) || 'tool';
  return [{ message: `OpenAI and Bedrock refuse a name outside [A-Za-z0-9_-]{1,64}. Write ${quote(repaired)}.` }];
};
