/** A problem with the user's input or setup. Its message is complete, so it is shown without a stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function firstLine(text: string): string {
  return text.trim().split('\n', 1)[0]!.slice(0, 400);
}
