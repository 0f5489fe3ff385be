// All that the compiler takes from the runtime. The build must fingerprint and convert with the very code that ships.
export * from './batch/listing.js';
export * from './drop-ins/direct.js';
export * from './drop-ins/index.js';
export * from './fingerprint/digest.js';
export * from './fingerprint/index.js';
export * from './fingerprint/zod3.js';
export * from './fingerprint/zod4.js';
export * from './json.js';
export * from './sdk/members.js';
export * from './sdk/sdk.js';
export * from './settings.js';
export * from './store/converted.js';
export { rowKey } from './store/table.js';
export * from './portable/index.js';
export { portableId } from './portable-feature.js';
export * from './defer/content.js';
export { dataText } from './fingerprint/walk.js';
