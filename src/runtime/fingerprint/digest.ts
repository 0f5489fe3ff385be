/**
 * A 128-bit hash, as a short text. It keys only what the build generated, so a collision would need a schema that is
 * made to collide, and would give it the JSON of another of the server's own.
 */
export function digest(text: string): string {
  let [a, b, c, d] = [0x243f6a88, 0x13198a2e, 0x03707344, 0x299f31d0];
  // Each step feeds one lane from the next, and can be undone, so no difference between two texts is ever dropped.
  for (let index = 0; index < text.length + 8; index++) {
    a ^= index < text.length ? text.charCodeAt(index) : text.length;
    a = (Math.imul(a ^ (a >>> 15), 0x2c1b3c6d) + d) | 0;
    b = (Math.imul(b ^ (b >>> 13), 0x297a2d39) + a) | 0;
    c = (Math.imul(c ^ (c >>> 16), 0x45d9f3b5) + b) | 0;
    d = (Math.imul(d ^ (d >>> 14), 0x119de1f3) + c) | 0;
  }
  return [a, b, c, d].map(lane => (lane >>> 0).toString(36)).join('.');
}
