// Writes the declaration files of the package's exports into dist/, with those that they import and no others.
import path from 'node:path';
import ts from 'typescript';

const manifest = JSON.parse(ts.sys.readFile('package.json'));
const { options, fileNames } = ts.parseJsonConfigFileContent(
  ts.readConfigFile('tsconfig.json', ts.sys.readFile).config,
  ts.sys,
  process.cwd(),
);
const program = ts.createProgram(fileNames, { ...options, noCheck: true, emitDeclarationOnly: true });

const exported = Object.values(manifest.exports).flatMap(entry => [entry.import?.types, entry.require?.types]);
const sources = new Set(
  exported.filter(Boolean).map(file => path.resolve(file.replace(/^\.\/dist(.*)\.d(\.c?ts)$/, 'src$1$2'))),
);
for (const source of sources) {
  program.emit(program.getSourceFile(source), (file, text) => {
    ts.sys.writeFile(file, text);
    for (const { fileName } of ts.preProcessFile(text).importedFiles) {
      if (fileName.startsWith('.')) sources.add(path.resolve(path.dirname(source), fileName.replace(/js$/, 'ts')));
      else if (!/^(node:|esbuild$|eslint$)/.test(fileName) && !(fileName in manifest.dependencies))
        throw new Error(`${file} imports ${fileName}, which users do not have.`);
    }
  });
}
