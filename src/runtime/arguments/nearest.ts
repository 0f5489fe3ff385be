/** The name that is likeliest to be meant, if any is close. Case, dashes and underscores count for nothing. */
export function nearest(given: string, names: string[]): string | undefined {
  const word = folded(given);
  const [best] = names
    .map(name => ({ name, edits: distance(word, folded(name)) }))
    .filter(({ name, edits }) => edits <= Math.max(word.length, folded(name).length) / 2)
    .sort((a, b) => a.edits - b.edits);
  return best?.name;
}

function folded(name: string): string {
  return name.toLowerCase().replace(/[-_]/g, '');
}

/** Levenshtein's. The runtime can import no library. */
function distance(a: string, b: string): number {
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let line = 0; line < a.length; line++) {
    const row = [line + 1];
    for (let column = 0; column < b.length; column++)
      row.push(Math.min(row[column]! + 1, above[column + 1]! + 1, above[column]! + Number(a[line] !== b[column])));
    above = row;
  }
  return above[b.length]!;
}
