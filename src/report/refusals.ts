// The wording of each reason for which a schema stays in its function.
import type { RefusedSchema } from '../model/hoisting.js';
import type { Refusal } from '../model/refusals.js';

export function explainStaying({ refusal, fields }: RefusedSchema): string {
  const cause = explainRefusal(refusal);
  if (!fields) return cause;
  const { total, refused } = fields;
  return `${cause}. Of its ${total} fields, only ${refused.join(', ')} ${refused.length === 1 ? 'is' : 'are'} in the way`;
}

export function explainRefusal(refusal: Refusal): string {
  return `it ${predicateOf(refusal)}`;
}

/** Completes "it …" or "which …". */
function predicateOf(refusal: Refusal): string {
  switch (refusal.code) {
    case 'share-off':
      return 'is in a project that sets "share": false';
    case 'stdio-only':
      return 'is in a project whose only transport is stdio, which builds its server once';
    case 'unsupported':
      return `uses ${refusal.text}, which may not give the same value each time`;
    case 'too-complex':
      return 'is built in too many steps to follow';
    case 'parameter':
      return `reads the parameter ${refusal.name}`;
    case 'not-constant':
      return `reads ${refusal.name}, which is not a constant`;
    case 'conditional-import':
      return `reads ${refusal.name}, whose module depends on import conditions`;
    case 'eval':
      return `reads ${refusal.name}, which \`eval\` could change`;
    case 'global':
      return `reads the global ${refusal.name}`;
    case 'captures':
      return `has a callback that keeps ${refusal.name}, which requests would then share`;
    case 'assigned':
      return `reads ${refusal.name}, which is assigned at ${refusal.at}`;
    case 'package':
      return `uses ${refusal.text} from ${refusal.specifier}`;
    case 'unknown-method':
      return `calls ${refusal.name}, which is not known to do nothing but build a schema`;
    case 'registers':
      return 'adds to a registry';
    case 'shared-default':
      return `has the default ${refusal.text}, which may be an object that requests would then share`;
    case 'stateful-regex':
      return `uses ${refusal.text}, which remembers where it last matched`;
    case 'read-late':
      return `has ${refusal.text}, which zod runs at a later time`;
    case 'side-effect':
      return `runs ${refusal.text}, which could change a value that comes before it`;
    case 'local-function':
      return `takes ${refusal.name}, a function that is made for each request`;
    case 'may-be-missing':
      return `might throw at start-up if ${refusal.text} has no value`;
    case 'through':
      return `needs ${refusal.name}, which ${predicateOf(refusal.cause)}`;
    case 'edited':
      return `may be changed at ${refusal.at}`;
    case 'escapes':
      return `goes to code that cannot be followed at ${refusal.at}`;
    case 'repeats':
      return `could be put into another schema twice at ${refusal.at}`;
    case 'reused':
      return `could be put into another schema twice, which the option \`reused\` at ${refusal.at} would show`;
    case 'in-lazy':
      return `is returned to \`lazy\` or from a getter at ${refusal.at}, and so may be part of a cycle`;
    case 'list-edited':
      return `is listed as the very object that it was given, and the code at ${refusal.at} may change that`;
    case 'local-binding':
      return `needs ${refusal.name}, which is not a \`const\` of its own`;
    case 'local-ignored':
      return `needs ${refusal.name}, which is marked \`mcp-aot-ignore\``;
    case 'local-type':
      return `uses the local type ${refusal.name}`;
    case 'in-try':
      return 'is built in a `try`, which may expect it to throw';
    case 'may-throw':
      return 'may throw while it is built';
    case 'import-cycle':
      return `is in a file that has an import cycle with ${refusal.file}, which could leave a constant undefined`;
    case 'declared-late':
      return `reads a constant that is declared after the code at ${refusal.at} runs`;
    case 'type-error':
      return `would cause a type error if it moved: ${refusal.message.replace(/\.$/, '')}`;
    case 'name-changes':
      return `would change what ${refusal.name} refers to if it moved`;
  }
}
