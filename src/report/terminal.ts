import picocolors from 'picocolors';

const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
const hasColor = !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : !!process.stdout.isTTY && TERM !== 'dumb');
export const colors = picocolors.createColors(hasColor);

/** Spells out control characters, so that users' text cannot move the cursor or start a line of its own. */
export function plain(text: string): string {
  return text.replace(
    /(?!\t)[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu,
    character => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function plural(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? '' : 's'}`;
}

/** A run that ends sooner shows no progress. */
const PATIENCE_SECONDS = 2;

/** Shows the current step on a terminal, on one line that is erased at the end. */
export async function withProgress<Result>(
  work: (onProgress?: (step: string) => void) => Promise<Result>,
): Promise<Result> {
  const { stderr } = process;
  if (!stderr.isTTY || TERM === 'dumb') return work();
  const started = Date.now();
  let step = '';
  let isShown = false;
  const show = (text: string): unknown => stderr.write(`\r\u001b[K${text.slice(0, (stderr.columns || 80) - 1)}`);
  const draw = (): void => {
    const seconds = Math.floor((Date.now() - started) / 1000);
    isShown ||= seconds >= PATIENCE_SECONDS;
    if (isShown) show(`${step}… ${seconds} s`);
  };
  const timer = setInterval(draw, 250);
  try {
    return await work(next => {
      step = plain(next);
      draw();
    });
  } finally {
    clearInterval(timer);
    if (isShown) show('');
  }
}

export function printList(title: string, items: string[]): void {
  if (items.length > 0) console.log(`\n${colors.bold(title)}\n${items.map(item => `  - ${plain(item)}`).join('\n')}`);
}
