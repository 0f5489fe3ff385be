// JSON Pointers, as in RFC 6901.

export function toPointer(segments: readonly (string | number)[]): string {
  return segments.map(segment => `/${String(segment).replaceAll('~', '~0').replaceAll('/', '~1')}`).join('');
}

export function fromPointer(pointer: string): string[] {
  const segments = pointer.split('/').slice(1);
  return segments.map(segment => segment.replaceAll('~1', '/').replaceAll('~0', '~'));
}
