// The one import of ts-morph, whose TypeScript parses every source and checks the codemod's edits.
export { getCompilerOptionsFromTsConfig, ts, Project as TypedProject } from 'ts-morph';
