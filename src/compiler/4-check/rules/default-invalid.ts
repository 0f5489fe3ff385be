import { declaredDialect } from '../../../contract/ajv.js';
import { VARIES } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { toPointer } from '../../../model/pointer.js';
import { inlineRef } from '../../../runtime/build-time.js';
import { defineRule, quote, ROLES } from '../rule.js';
import { type Fault, refusal } from '../validator.js';

export const defaultInvalid = defineRule({
  name: 'default-invalid',
  level: 'warning',
  description: 'A listed default fails its own schema.',
  help: 'A model or a form that sends the default back is refused. Correct the default, or widen the schema.',
  each: subject =>
    ROLES.flatMap(role =>
      subject.nodes(role).flatMap(at => {
        const fault =
          'default' in at.schema && !subject.dependsOnEnvironment && faultOf(subject.json(role)!, at.schema);
        if (!fault) return [];
        const part = fault.pointer.length > 0 ? `its part ${quote(toPointer(fault.pointer))}` : 'it';
        const problem = `The default ${quote(at.schema.default).slice(0, 60)} fails the field's own schema: ${part} ${fault.message}.`;
        return [{ role, at, message: `${problem} Correct the default, or widen the schema.` }];
      }),
    ),
});

function faultOf(root: JsonObject, node: JsonObject): Fault | undefined {
  const { description: _description, title: _title, ...schema } = inlineRef(root, node);
  const text = JSON.stringify(schema);
  // Only references to definitions keep their meaning once the field is taken out of its root.
  if (text.includes(VARIES) || /"\$ref":"(?!#\/(\$defs|definitions)\/)/.test(text)) return undefined;
  const dialect = declaredDialect(root) ?? '2020-12';
  const definitions = text.includes('"$ref"') && { $defs: root.$defs, definitions: root.definitions };
  return refusal({ ...schema, ...definitions }, schema.default, dialect);
}
