import { expect, test } from 'vitest';
import { timeCharged } from '../../src/compiler/2-evaluate/child/time-charged.js';

test.each([
  ['computes with a processor to itself', 500, 500],
  ['computes on several threads', 900, 500],
  ['computes on a busy machine', 40, 40],
  ['waits for a timer', 2, 500],
])('of half a second, a child that %s with %d ms of processor is charged %d ms', (_, processor, charged) => {
  expect(timeCharged(500, processor)).toBe(charged);
});
