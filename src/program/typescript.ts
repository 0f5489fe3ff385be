// The one import of TypeScript, which parses every source and checks the codemod's edits.
export { default as ts } from 'typescript';
