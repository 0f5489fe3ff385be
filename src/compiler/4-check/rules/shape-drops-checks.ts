import type { ShapeUse } from '../evidence/types.js';
import { passWholeSchema } from '../fixes/unsafe.js';
import { defineRule } from '../rule.js';

const REFINES = /^(refine|superRefine|check)$/;
const SETS_STRICTNESS = /^(strict|strictObject|strip|passthrough|loose|looseObject|catchall|object)$/;

export const shapeDropsChecks = defineRule({
  name: 'shape-drops-checks',
  level: 'warning',
  description: 'The .shape of a refined or strict object is given in place of the object.',
  help: 'The SDK builds a plain object from the shape, so those checks never run. Pass the schema itself.',
  each: subject =>
    (subject.evidence.shapes ?? []).flatMap(use => {
      const { role, location, code, isSpread, steps } = use;
      const facts = subject.facts(role);
      // A refined zod 3 object has no shape, which is another rule's finding.
      const isShapeless = !facts || (facts.library === 'zod3' && REFINES.test(steps[0] ?? ''));
      const lost = role === 'input' && !isShapeless && lostCheck(use);
      if (!lost) return [];
      const { kind } = subject.registration;
      const takesSchema = !isSpread && (kind === 'tool' || subject.registration.sdk === 'v2');
      const place = subject.evidence.method === 'tool' ? ' to registerTool()' : '';
      const advice = takesSchema ? `Pass the schema itself${place}.` : 'Make that check in the handler.';
      const message = `${code} holds only the fields, so ${lost}. ${advice}`;
      return [{ role, location, message, trace: takesSchema ? at => passWholeSchema(at, location) : undefined }];
    }),
});

function lostCheck({ steps, isSpread, isUsedWhole }: ShapeUse): string | undefined {
  const ofObject = steps.slice(0, steps.includes('innerType') ? steps.indexOf('innerType') : undefined);
  if (!isUsedWhole && ofObject.some(step => REFINES.test(step))) return "the object's refinement never runs";
  const isStrict = steps.find(step => SETS_STRICTNESS.test(step))?.startsWith('strict');
  return isStrict && !isSpread ? 'unknown arguments are dropped silently, although the object is strict' : undefined;
}
