// Code is put together as text. Operands travel in it between marks, until the slicer takes them out again.
import { randomBytes } from 'node:crypto';
import type { Cause } from '../../../model/reasons.js';
import type { Fragment, Operand } from '../../../model/slices.js';

/** Random, so that no copied source can hold it. */
const MARK = randomBytes(8).toString('hex');
const CELL = '__s.c';

export function operand(value: Operand): string {
  return MARK + JSON.stringify(value) + MARK;
}

export function fragmentFrom(code: string): Fragment {
  return code.split(MARK).map((part, index) => (index % 2 === 0 ? part : (JSON.parse(part) as Operand)));
}

export function readCell(cell: number): string {
  return CELL + operand({ cell });
}

/** The operand that names the cell, if the code only reads one. */
export function cellReadBy(code: string): string | undefined {
  const parts = code.startsWith(CELL + MARK) && code.endsWith(MARK) ? code.split(MARK, 4) : [];
  return parts.length === 3 ? code.slice(CELL.length) : undefined;
}

export function failure(cause: Cause): string {
  return `__s.fail(${operand({ cause })})`;
}
