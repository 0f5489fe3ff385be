// Asks TypeScript's checker about an edit. It is slow, so it reads only the edited files and what they import.
import { isTypeScript } from '../project/paths.js';
import type { Project } from '../project/project.js';
import { cached } from './cached.js';
import { parseSource } from './parse.js';
import { getCompilerOptionsFromTsConfig, ts, TypedProject } from './typescript.js';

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
    const options = tsconfig ? getCompilerOptionsFromTsConfig(tsconfig).options : WITHOUT_TSCONFIG;
    const typed = new TypedProject({
      compilerOptions: { allowJs: true, ...options, noCheck: false },
      skipFileDependencyResolution: true,
    });
    const after = errorsIn(typed, [...project.edited, ...edits], group);
    const failing = group.filter(file => after.get(file)!.length > 0);
    if (failing.length === 0) continue;
    const before = errorsIn(
      typed,
      [...edits.keys()].map(file => [file, project.read(file)]),
      failing,
    );
    for (const file of failing) found.set(file, without(after.get(file)!, before.get(file)!));
  }
  return found;
}

function errorsIn(typed: TypedProject, texts: [string, string][], files: string[]): Map<string, TypeFault[]> {
  const written = new Map(texts);
  for (const [file, text] of written) typed.createSourceFile(file, text, { overwrite: true });
  const program = typed.getProgram().compilerObject;
  return new Map(
    files.map(file => {
      const diagnostics = program.getSemanticDiagnostics(program.getSourceFile(file));
      // ts-morph keeps a byte order mark out of the text that it checks.
      const shift = written.get(file)!.startsWith('\uFEFF') ? 1 : 0;
      const errors = diagnostics.map(({ start = 0, messageText }) => ({
        offset: start + shift,
        message: typeof messageText === 'string' ? messageText : messageText.messageText,
      }));
      return [file, errors];
    }),
  );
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
