import * as z from 'zod';

const MAX_PAGE = 50;

function bounded(most: number): z.ZodOptional<z.ZodInt> {
  return z.int().min(1).max(most).optional();
}

export const paging: { limit: z.ZodOptional<z.ZodInt> } = { limit: bounded(MAX_PAGE) };
