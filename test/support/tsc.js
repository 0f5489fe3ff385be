// Does what `tsc` does, but parses the declarations of each library once for all projects.
import path from 'node:path';
import ts from 'typescript';

const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
const libraries = ts.createDocumentRegistry(true, undefined, jsDocParsingMode);

/** Gives what it would print. The files among `args` replace the folder's tsconfig.json. */
export function tsc(root, args) {
  const { options: flags, fileNames: named, errors } = ts.parseCommandLine(args);
  const given = { ...flags, ...(flags.outDir && { outDir: path.resolve(root, flags.outDir) }) };
  const reader = { ...ts.sys, onUnRecoverableConfigFileDiagnostic: error => errors.push(error) };
  const config =
    named.length > 0
      ? { options: given, fileNames: named.map(name => path.resolve(root, name)), errors: [] }
      : ts.getParsedCommandLineOfConfigFile(path.join(root, 'tsconfig.json'), given, reader);
  const { options, fileNames: rootNames } = config;
  const host = { ...ts.createCompilerHost(options), getCurrentDirectory: () => root, jsDocParsingMode };
  const { getSourceFile } = host;
  host.getSourceFile = (file, language) => {
    if (!/\/node_modules\/.*\.d\.[cm]?ts$/.test(file)) return getSourceFile(file, language);
    const text = ts.sys.readFile(file);
    return libraries.acquireDocument(file, options, ts.ScriptSnapshot.fromString(text), text, undefined, language);
  };
  const program = ts.createProgram({ rootNames, options, host });
  const found = [...errors, ...config.errors, ...ts.getPreEmitDiagnostics(program), ...program.emit().diagnostics];
  return ts.formatDiagnostics(found, host);
}
