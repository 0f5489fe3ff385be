// Copying a node again gives the same code while its file is unchanged, and the slicer answers as it did before.
// Asking again is several times cheaper than copying, which counts where an editor slices every site on every edit.
import type { ts } from '../../../program/typescript.js';
import type { Linker } from './linker.js';

type Method = (...args: unknown[]) => unknown;

interface Question {
  of: 'linker' | 'laziness';
  method: string;
  args: unknown[];
  answer: unknown;
}

interface Copy {
  code: string;
  questions: Question[];
}

const noCopies = (): Map<ts.Node, Copy> => new Map();

/** `copy` must learn all that depends on other files from the linker that it is given. */
export function keptCopy(linker: Linker, node: ts.Node, copy: (linker: Linker) => string): string {
  const { program } = linker;
  if (!program.isKept) return copy(linker);
  const copies = program.ofFile(program.fileOf(node), noCopies);
  const answerers = { linker, laziness: linker.laziness };
  const ask = ({ of, method, args }: Omit<Question, 'answer'>): unknown =>
    (Reflect.get(answerers[of], method) as Method).apply(answerers[of], args);
  const known = copies.get(node);
  if (known?.questions.every(question => ask(question) === question.answer)) return known.code;

  const questions: Question[] = [];
  const recording = (of: Question['of']): object =>
    new Proxy(answerers[of], {
      get(target, method: string) {
        if (of === 'linker' && method === 'laziness') return recording('laziness');
        const member: unknown = Reflect.get(target, method);
        if (typeof member !== 'function') return member;
        return (...args: unknown[]) => {
          const answer = ask({ of, method, args });
          questions.push({ of, method, args, answer });
          return answer;
        };
      },
    });
  const code = copy(recording('linker') as Linker);
  copies.set(node, { code, questions });
  return code;
}
