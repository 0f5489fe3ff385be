export * from './paging.js';
export { text } from './text.js';
