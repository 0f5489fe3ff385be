// Bundles src/ into dist/, with the libraries that are written in JavaScript. That makes the package small to install
// and quick to start. scripts/declarations.js adds the types.
import fs from 'node:fs';
import path from 'node:path';
import { build, transform } from 'esbuild';
import { globSync } from 'tinyglobby';

const CHILD = 'compiler/2-evaluate/child';
const LOADER = 'src/program/typescript-loader.ts';
const OWN_REQUIRE = 'createRequire(import.meta.url)';
const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));
const target = 'node20';

const ownLoading = {
  name: 'own-loading',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /^typescript$/ }, () => ({ path: path.resolve(LOADER) }));
    // esbuild follows only the global `require`, which the banner declares.
    onLoad({ filter: /\.ts$/ }, ({ path: file }) => {
      const contents = fs.readFileSync(file, 'utf8').replace(`const require = ${OWN_REQUIRE};`, '');
      if (!contents.includes(`${OWN_REQUIRE}('`)) return { contents, loader: 'ts' };
      throw new Error(`${file}: write "const require = ${OWN_REQUIRE};", or what it loads is not bundled.`);
    });
  },
};

const bundling = {
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target,
  mainFields: ['module', 'main'],
  outbase: 'src',
  outdir: 'dist',
  external: Object.keys(manifest.dependencies),
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  plugins: [ownLoading],
  legalComments: 'none',
  metafile: true,
};

/** What package.json exports, and each module that no other imports: a program, a worker or a hook. */
async function entryPoints() {
  const sources = globSync('src/**/*.ts', { ignore: ['src/runtime', 'src/model', LOADER] });
  const { metafile } = await build({ ...bundling, entryPoints: sources, packages: 'external', write: false });
  const imported = new Set(Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(one => one.path)));
  const exported = Object.values(manifest.exports).map(entry => entry.import?.default);
  const written = Object.values(metafile.outputs).flatMap(({ inputs }) => Object.entries(inputs));
  const hasCode = new Set(written.filter(([, { bytesInOutput }]) => bytesInOutput > 0).map(([file]) => file));
  return sources.filter(
    file => exported.includes(file.replace(/^src(.*)ts$/, './dist$1js')) || (hasCode.has(file) && !imported.has(file)),
  );
}

/** As one file that V8 can cache, beside the declarations of the standard library. */
async function copyTypeScript() {
  const from = 'node_modules/typescript/lib';
  const { code } = await transform(fs.readFileSync(`${from}/typescript.js`, 'utf8'), { minify: true, lineLimit: 2000 });
  fs.mkdirSync('dist/typescript');
  fs.writeFileSync('dist/typescript/typescript.cjs', code);
  for (const name of globSync('lib.*d.ts', { cwd: from }))
    fs.copyFileSync(`${from}/${name}`, `dist/typescript/${name}`);
}

function writeLicences(inputs) {
  const folders = new Set(inputs.flatMap(file => /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(file)?.[0] ?? []));
  const notices = [...folders, 'node_modules/typescript']
    .sort((a, b) => (a < b ? -1 : 1))
    .map(folder => {
      const { name, version, license } = JSON.parse(fs.readFileSync(`${folder}/package.json`, 'utf8'));
      const files = globSync(['licen[cs]e*', '*notice*'], { cwd: folder, caseSensitiveMatch: false });
      return [
        `${name} ${version} (${license})`,
        ...files.map(file => fs.readFileSync(`${folder}/${file}`, 'utf8')),
      ].join('\n\n');
    });
  fs.writeFileSync('dist/THIRD-PARTY-LICENSES.txt', notices.join(`\n\n${'='.repeat(80)}\n`));
}

fs.rmSync('dist', { recursive: true, force: true });
fs.mkdirSync('dist');
const entries = await entryPoints();
const isChild = file => file.includes('/child/');
const [parent, child] = await Promise.all([
  build({ ...bundling, entryPoints: entries.filter(file => !isChild(file)), chunkNames: 'chunks/[name]-[hash]' }),
  // The child's modules name each other's files, so its chunks lie beside them.
  build({ ...bundling, entryPoints: entries.filter(isChild), chunkNames: `${CHILD}/[name]-[hash]` }),
  // The runtime is bundled for each project, from the parts that it needs.
  build({ entryPoints: globSync('src/runtime/**/*.ts'), outbase: 'src', outdir: 'dist', target }),
  build({ entryPoints: globSync('src/**/*.cts'), outbase: 'src', outdir: 'dist', outExtension: { '.js': '.cjs' } }),
  copyTypeScript(),
]);
writeLicences([parent, child].flatMap(({ metafile }) => Object.keys(metafile.inputs)));
fs.chmodSync(manifest.bin['mcp-aot'], 0o755);
