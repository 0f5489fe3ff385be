// Asks TypeScript's checker about an edit. It is slow, so it reads only the edited files and what they import.
import path from 'node:path';
import { isTypeScript } from '../project/paths.js';
import type { Project } from '../project/project.js';
import { cached } from './cached.js';
import { parseSource } from './parse.js';
import { ts } from './typescript.js';

export interface BoundNames {
  sourceOf: (file: string) => ts.SourceFile;
  /** The name's symbol, or its text if the file does not declare it. */
  bindingOf: (name: ts.Identifier) => unknown;
}

export interface TypeFault {
  offset: number;
  message: string;
}

const WITHOUT_TSCONFIG: ts.CompilerOptions = {
  strict: true,
  target: ts.ScriptTarget.Latest,
  module: ts.ModuleKind.Preserve,
};

// As tsc does: the comments in a library's declarations are much of its text, and can cause no error.
const jsDocParsingMode = ts.JSDocParsingMode.ParseForTypeErrors;
/** Each round of moves and each package of a workspace reads the same libraries, which are parsed once for all. */
const documents = ts.createDocumentRegistry(ts.sys.useCaseSensitiveFileNames, undefined, jsDocParsingMode);

/** Binds the names of each file by itself, without its imports or any library. */
export function bindNames(texts: Map<string, string>): BoundNames {
  const options = {
    allowJs: true,
    noResolve: true,
    noLib: true,
    types: [],
    moduleDetection: ts.ModuleDetectionKind.Force,
  };
  const files = new Map([...texts].map(([file, text]) => [file.replaceAll('\\', '/'), text]));
  const program = ts.createProgram([...files.keys()], options, {
    getSourceFile: (file, version) =>
      files.has(file) ? ts.createSourceFile(file, files.get(file)!, version, true) : undefined,
    fileExists: file => files.has(file),
    readFile: file => files.get(file),
    writeFile() {},
    resolveModuleNameLiterals: literals => literals.map(() => ({ resolvedModule: undefined })),
    getDefaultLibFileName: () => 'lib.d.ts',
    getCurrentDirectory: () => '/',
    getCanonicalFileName: file => file,
    useCaseSensitiveFileNames: () => true,
    getNewLine: () => '\n',
  });
  const checker = program.getTypeChecker();
  return {
    sourceOf: file => program.getSourceFile(file)!,
    bindingOf(name) {
      const { parent } = name;
      const isShorthand = ts.isShorthandPropertyAssignment(parent) && parent.name === name;
      const symbol = isShorthand
        ? checker.getShorthandAssignmentValueSymbol(parent)
        : checker.getSymbolAtLocation(name);
      return symbol?.declarations?.length ? symbol : name.text;
    },
  };
}

/** The type errors that `files` have once `edits` replace the project's texts, and did not have before. */
export function newTypeErrors(project: Project, edits: Map<string, string>, files: string[]): Map<string, TypeFault[]> {
  const groups = new Map<string | undefined, string[]>();
  for (const file of files) {
    const tsconfig = project.tsconfigOf(file);
    const source = parseSource(file, project.read(file), project.relative(file));
    // The parser notes `// @ts-check` and `// @ts-nocheck` here.
    const { checkJsDirective } = source as { checkJsDirective?: { enabled: boolean } };
    if (isTypeScript(file) || (checkJsDirective?.enabled ?? tsconfig?.options.checkJs))
      cached(groups, tsconfig?.file, () => []).push(file);
  }
  const found = new Map<string, TypeFault[]>();
  for (const [tsconfig, group] of groups) {
    const errorsIn = checkerFor({ allowJs: true, ...(tsconfig ? optionsIn(tsconfig) : WITHOUT_TSCONFIG) });
    const after = errorsIn(new Map([...project.edited, ...edits]), group);
    const failing = group.filter(file => after.get(file)!.length > 0);
    if (failing.length === 0) continue;
    const unedited = Array.from(edits.keys(), file => [file, project.read(file)] as const);
    const before = errorsIn(new Map([...project.edited, ...unedited]), failing);
    for (const file of failing) found.set(file, without(after.get(file)!, before.get(file)!));
  }
  return found;
}

function optionsIn(tsconfig: string): ts.CompilerOptions {
  const host = { ...ts.sys, readDirectory: () => [], onUnRecoverableConfigFileDiagnostic() {} };
  return ts.getParsedCommandLineOfConfigFile(tsconfig, { noCheck: false }, host)?.options ?? WITHOUT_TSCONFIG;
}

/** Gives the errors of `files`, with `texts` in place of what is on disk. */
function checkerFor(
  options: ts.CompilerOptions,
): (texts: Map<string, string>, files: string[]) => Map<string, TypeFault[]> {
  const host = ts.createCompilerHost(options);
  return (texts, files) => {
    const program = ts.createProgram([...texts.keys()], options, {
      ...host,
      jsDocParsingMode,
      fileExists: file => texts.has(path.normalize(file)) || host.fileExists(file),
      getSourceFile(file, version) {
        const edited = texts.get(path.normalize(file));
        if (edited !== undefined) return ts.createSourceFile(file, edited, version);
        const text = host.readFile(file);
        if (text === undefined) return undefined;
        return documents.acquireDocument(file, options, ts.ScriptSnapshot.fromString(text), text, undefined, version);
      },
    });
    const faultOf = ({ start = 0, messageText }: ts.Diagnostic): TypeFault => ({
      offset: start,
      message: typeof messageText === 'string' ? messageText : messageText.messageText,
    });
    return new Map(files.map(file => [file, program.getSemanticDiagnostics(program.getSourceFile(file)).map(faultOf)]));
  };
}

function without(errors: TypeFault[], known: TypeFault[]): TypeFault[] {
  const counts = new Map<string, number>();
  for (const { message } of known) counts.set(message, (counts.get(message) ?? 0) + 1);
  return errors.filter(({ message }) => {
    const count = counts.get(message) ?? 0;
    counts.set(message, count - 1);
    return count <= 0;
  });
}
