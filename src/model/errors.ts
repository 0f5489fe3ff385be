import type { Location } from './location.js';

/** A column is given only where it is known. */
export type Place = Omit<Location, 'column'> & { column?: number };

export const PLEASE_REPORT =
  'This is a fault of mcp-aot. Please report it with this message, your command, the versions of mcp-aot and Node, and the smallest source file that shows it.';

/** A problem with the user's input or setup. Its message is complete, so it is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
  /** The message in parts, for a driver that shows places in its own way. */
  located?: { place: Place; text: string };

  static at(place: Place | undefined, text: string): UserError {
    if (!place) return new UserError(text);
    const { file, line, column } = place;
    const error = new UserError(`${file}:${line}${column === undefined ? '' : `:${column}`}: ${text}`);
    error.located = { place, text };
    return error;
  }
}

export function placeOf({ file, line }: Location): Place {
  return { file, line };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0]!.slice(0, 400);
}
