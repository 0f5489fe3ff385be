// All that the compiler takes from the runtime. The build must fingerprint and convert with the very code that ships.
export * from './batch/listing.js';
export * from './drop-ins/direct.js';
export * from './drop-ins/index.js';
export * from './fingerprint/index.js';
export * from './fingerprint/zod3.js';
export * from './fingerprint/zod4.js';
export * from './json.js';
export { withoutSchemas } from './sdk/list.js';
export * from './sdk/sdk.js';
export type * from './settings.js';
export type { Converter } from './store/converted.js';
export { storableText } from './store/store.js';
export * from './portable/index.js';
