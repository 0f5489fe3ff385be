import { VARIES } from '../../../model/inspection.js';
import type { JsonObject } from '../../../model/json.js';
import { inlineRef } from '../../../runtime/build-time.js';
import { defineRule, quote, ROLES } from '../rule.js';
import { declaredDialect, type Fault, refusal } from '../validator.js';

export const defaultInvalid = defineRule({
  name: 'default-invalid',
  level: 'warning',
  description: 'A listed default fails its own schema.',
  help: 'A model or a form that sends the default back is refused. Correct the default, or widen the schema.',
  project(subjects) {
    // Compiling is slow, and many tools share a field such as `limit`.
    const known = new Map<string, Fault | undefined>();
    return subjects.flatMap(about =>
      ROLES.flatMap(role =>
        about.nodes(role).flatMap(at => {
          const fault =
            'default' in at.schema && !about.dependsOnEnvironment && faultOf(about.json(role)!, at.schema, known);
          if (!fault) return [];
          const part = fault.pointer.length > 0 ? `its part ${quote(`/${fault.pointer.join('/')}`)}` : 'it';
          const problem = `The default ${quote(at.schema.default).slice(0, 60)} fails the field's own schema: ${part} ${fault.message}.`;
          return [{ about, role, at, message: `${problem} Correct the default, or widen the schema.` }];
        }),
      ),
    );
  },
});

function faultOf(root: JsonObject, node: JsonObject, known: Map<string, Fault | undefined>): Fault | undefined {
  const { description: _description, title: _title, ...schema } = inlineRef(root, node);
  const text = JSON.stringify(schema);
  // Only references to definitions keep their meaning once the field is taken out of its root.
  if (text.includes(VARIES) || /"\$ref":"(?!#\/(\$defs|definitions)\/)/.test(text)) return undefined;
  const dialect = declaredDialect(root) ?? '2020-12';
  if (text.includes('"$ref"'))
    return refusal({ ...schema, $defs: root.$defs, definitions: root.definitions }, schema.default, dialect);
  if (!known.has(dialect + text)) known.set(dialect + text, refusal(schema, schema.default, dialect));
  return known.get(dialect + text);
}
