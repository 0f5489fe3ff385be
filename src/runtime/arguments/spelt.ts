/** Each string and each number of a JSON text. */
const TOKENS = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** The value that a text spells as JSON. Undefined if it spells none, or if reading it would lose something. */
export function speltBy(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    const tokens = tokensOf(text);
    // Of a key that is given twice, only the last value is kept.
    const keepsEveryKey = tokens.length === tokensOf(JSON.stringify(value)).length;
    return keepsEveryKey && tokens.every(token => token.startsWith('"') || isExact(token)) ? value : undefined;
  } catch {
    return undefined;
  }
}

function tokensOf(json: string): string[] {
  return json.match(TOKENS) ?? [];
}

function isExact(numeral: string): boolean {
  const number = Number(numeral);
  return Math.abs(number) <= Number.MAX_SAFE_INTEGER && digitsOf(String(number)) === digitsOf(numeral);
}

/** From the first digit that is not zero to the last. */
function digitsOf(numeral: string): string | undefined {
  return /[1-9](?:\d*[1-9])?/.exec(numeral.split(/e/i)[0]!.replace('.', ''))?.[0];
}
