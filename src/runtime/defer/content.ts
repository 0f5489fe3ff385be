/**
 * All that decides the JSON of a deferred schema: its zod calls, the version of zod, and the values in its holes. The
 * build spells it from the constants that it reads, and the server from the values that it really has.
 */
export function contentOf(skeleton: string, zodVersion: string, holes: string[]): string {
  return `${skeleton}@${zodVersion}(${holes.join()})`;
}
