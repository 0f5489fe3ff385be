// An editor applies a safe fix with no trial, so a respelt pattern must match exactly what the old one did.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutFlags, withPortableEscapes } from '../../src/compiler/4-check/fixes/respell.js';
import { seed } from '../support/seed.js';

const joined = (parts, maxLength) => fc.array(parts, { minLength: 1, maxLength }).map(list => list.join(''));
const piece = fc.constantFrom(...'a b B Z 1 - . : , é [ ] { } ^ \\w \\d \\- \\: \\, \\. \\x61 a-c Z-a +-a'.split(' '));
const part = fc.oneof(
  piece,
  joined(piece, 4).map(text => `[${text}]`),
  fc.constantFrom(...'^ $ * | (a) \\1 {1} {1\\,2}'.split(' ')),
);
const texts = fc.sample(joined(fc.constantFrom(...'aAbBcCzZ1-.:,éÉ[]{}^_\n'.split('')), 3), { seed, numRuns: 400 });

function compiled(source, flags) {
  try {
    return new RegExp(source, flags);
  } catch {
    return undefined;
  }
}

const sources = fc.sample(joined(part, 3), { seed, numRuns: 3000 }).flatMap(source => compiled(source)?.source ?? []);
const differ = (one, other) => texts.some(text => one.exec(text)?.[0] !== other.exec(text)?.[0]);

test.each(['i', 's', 'm', 'is'])('a pattern without the flags %s matches the same', flags => {
  const pairs = sources.map(source => [source, withoutFlags(source, flags)]).filter(([, plain]) => plain);
  expect(pairs.length).toBeGreaterThan(500);
  expect(pairs.filter(([source, plain]) => differ(new RegExp(source, flags), new RegExp(plain)))).toEqual([]);
});

test('a pattern with portable escapes matches the same, with and without the flag u', () => {
  const pairs = sources.map(source => [source, withPortableEscapes(source)]).filter(([old, now]) => now && now !== old);
  expect(pairs.length).toBeGreaterThan(300);
  const isWrong = ([old, now]) => ['', 'u'].some(flags => differ(new RegExp(old), new RegExp(now, flags)));
  expect(pairs.filter(isWrong)).toEqual([]);
});
