import { isJsonObject } from '../../../model/json.js';
import { optionalForDefault } from '../fixes/fields.js';
import { defineRule } from '../rule.js';

const MESSAGE =
  'An output field with a default is listed as required, but the SDK sends what the handler returned, so clients ' +
  'throw when the handler omits it. Write .optional(), or drop the default and always return the field.';

export const outputDefault = defineRule({
  name: 'output-default',
  level: 'warning',
  description: 'An output field has a default.',
  help: 'It is listed as required, but the SDK does not fill it in. Make it optional, or always return it.',
  each: subject => {
    if (subject.record('output')?.facts?.library !== 'zod4') return [];
    return subject.nodes('output').flatMap(({ schema: { properties, required }, pointer, fields }) => {
      if (!isJsonObject(properties) || !Array.isArray(required)) return [];
      return (required as string[])
        .filter(name => isJsonObject(properties[name]) && 'default' in properties[name])
        .map(name => ({
          message: MESSAGE,
          trace: optionalForDefault,
          role: 'output' as const,
          at: { pointer: [...pointer, 'properties', name], fields: [...fields, name] },
        }));
    });
  },
});
