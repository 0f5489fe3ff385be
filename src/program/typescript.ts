// The one import of ts-morph, whose TypeScript parses every source.
export { ts } from 'ts-morph';
