// Builds the program that evaluates every site. 2-evaluate/child/environment.ts runs it, and is the `__s` in this code.
import path from 'node:path';
import { packageName } from '../../../adapters/index.js';
import { placeOf } from '../../../model/errors.js';
import { type Cell, MARK, type SlicedSite, type SliceSource } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { withinStack } from '../../../program/parse.js';
import type { Meaning, PackageMeaning, Program } from '../../../program/program.js';
import { isModuleLevel } from '../../../program/scopes.js';
import { enclosingFunction, excerpt, type FunctionNode, isAccess, isWritten } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isKnownLibrary } from '../../../project/packages.js';
import { isSourceFile } from '../../../project/paths.js';
import { hashOfText } from '../../../project/text-file.js';
import { isPartOfZod, whyBundled } from '../bundled.js';
import { Gates } from '../reach/gates.js';
import { inputsOf } from '../site-inputs.js';
import { isServerSite, type Site } from '../sites.js';
import { Changes } from './changes.js';
import { guardOf } from './conditions.js';
import { Copier } from './fragment.js';
import { isSchemaLibrary, type Linker } from './linker.js';
import { failure, fragmentFrom, operand, readCell } from './operands.js';
import { Histories } from './history.js';
import { keptCopy } from './kept-copies.js';
import { Laziness } from './laziness.js';
import { Owners } from './owners.js';
import { Variables } from './variables.js';

const quote = JSON.stringify;

/** Globals that give the same results on every run. */
const STEADY_GLOBAL =
  /^(undefined|NaN|Infinity|Number|String|Boolean|BigInt|Symbol|Array|Object|Reflect|Proxy|JSON|RegExp|(Weak)?(Set|Map)|Promise|URL|\w*Error|parse(Int|Float)|is(NaN|Finite)|(en|de)codeURI(Component)?|structuredClone|console|arguments)$/;

export class Slicer implements Linker {
  readonly program: Program;
  readonly laziness: Laziness;
  readonly gates: Gates;
  private readonly sites: Site[];
  private readonly analysis: Analysis;
  private readonly result: SliceSource;
  readonly owners: Owners;
  readonly histories: Histories;
  private readonly variables: Variables;
  private readonly cells = new Map<unknown, number>();
  /** The functions that hold a registration. */
  readonly registering: Set<FunctionNode>;
  private readonly registeringClasses: Set<ts.Node | undefined>;
  private readonly serverCalls = new Map<ts.Node, Site>();
  private readonly converters = new Map<ts.Node, { index: number; subject: ts.Expression }>();
  /** Work is queued, since a chain of declarations can be longer than the call stack. */
  private readonly queue: (() => void)[] = [];

  /** `servers` are the mentions of what builds one. */
  constructor(analysis: Analysis, sites: Site[], servers: ts.Node[]) {
    const writes = new Changes(analysis);
    this.analysis = analysis;
    this.program = analysis.program;
    this.laziness = new Laziness(analysis, writes);
    this.owners = new Owners(this, analysis, writes);
    this.variables = new Variables(this, analysis, this.owners, writes);
    this.sites = sites;
    sites.forEach((site, index) => {
      if (isServerSite(site) && site.form.syntax !== 'exports' && !site.form.option)
        this.serverCalls.set(site.node, site);
      if (site.kind === 'conversion') this.converters.set(site.node, { index, subject: site.subject });
    });
    this.registering = new Set([...this.serverCalls.keys()].flatMap(call => enclosingFunction(call) ?? []));
    this.registeringClasses = new Set(
      sites.filter(isServerSite).map(({ node }) => ts.findAncestor(node, ts.isClassLike)),
    );
    this.gates = new Gates(
      this,
      analysis,
      servers,
      sites.map(site => site.node),
    );
    this.histories = new Histories(analysis, this.gates);
    this.result = {
      fragments: [],
      mayVary: false,
      cells: [],
      owners: this.owners.all,
      gates: this.gates.graph.all,
      shapeMatches: this.owners.shapeMatches,
      sites: [],
    };
  }

  slice(): SliceSource {
    for (const site of this.sites) {
      withinStack(this.program.where(site.node), () => {
        this.result.sites.push({ ...this.ofSite(site), gate: this.gates.ofSite(site) });
        for (let work = this.queue.pop(); work; work = this.queue.pop()) work();
      });
    }
    return this.result;
  }

  add(code: string, fragment = this.result.fragments.length): number {
    const parts = fragmentFrom(code);
    this.result.mayVary ||= parts.some(part => typeof part !== 'string' && 'path' in part);
    this.result.fragments[fragment] = parts;
    return fragment;
  }

  copy(node: ts.Node): string {
    return keptCopy(this, node, linker => new Copier(linker, node).print(node));
  }

  fragmentOf(node: ts.Node): number {
    return this.add(this.copy(node));
  }

  /** A fragment whose code is written once the current work is done. */
  addLater(code: () => string): number {
    const fragment = this.add('');
    this.queue.push(() => this.add(code(), fragment));
    return fragment;
  }

  /** The code that reads a cell, which is made the first time that its key is seen. */
  cell(key: unknown, code: () => string, traits: Omit<Cell, 'fragment'> = {}): string {
    if (!this.cells.has(key)) {
      const cell = { fragment: -1, ...traits };
      this.cells.set(key, this.result.cells.push(cell) - 1);
      this.queue.push(() => (cell.fragment = this.add(code())));
    }
    return readCell(this.cells.get(key)!);
  }

  cellOf(expression: ts.Expression): string {
    return this.cell(expression, () => this.copy(expression), { isLocal: !isModuleLevel(expression) });
  }

  read(declaration: ts.Node, mention: ts.Node): string {
    return this.variables.read(declaration, mention, mention);
  }

  link(meaning: Meaning, mention: ts.Node, root: ts.Node): string | undefined {
    const { program } = this;
    switch (meaning.kind) {
      case 'global':
        return this.ofGlobal(meaning.name, mention);
      case 'batch-limit':
        return `__s.use(${program.project.config.batch.limit})`;
      case 'missing':
        return this.missing(meaning.specifier);
      case 'package': {
        if (/^(node:)?process$/.test(meaning.specifier)) return this.ofProcess(mention, meaning.path);
        const runsCode = !isSchemaLibrary(meaning.specifier);
        this.result.mayVary ||= !isKnownLibrary(meaning.specifier);
        const key = `${program.fileOf(meaning.source)} ${meaning.specifier} ${meaning.path.join()}`;
        return this.cell(key, () => this.ofPackage(meaning), { runsCode });
      }
      case 'module':
        return this.cell(meaning.file, () => this.ofModule(meaning.file, mention));
      case 'declared':
        return this.unlessBundledZod(meaning.node) ?? this.variables.read(meaning.node, mention, root);
    }
  }

  isServerCall(node: ts.Node): boolean {
    return this.serverCalls.has(node);
  }

  endsWithHandler(call: ts.Node): boolean {
    return this.serverCalls.get(call)?.form.handler === -1;
  }

  holdsSite(owner: ts.ClassLikeDeclaration): boolean {
    return this.registeringClasses.has(owner);
  }

  markOf(node: FunctionNode): string | undefined {
    return this.registering.has(node) ? quote(MARK + hashOfText(node.getText())) : undefined;
  }

  linkThis(self: ts.Node): string {
    return this.owners.self(self);
  }

  converterAt(call: ts.CallExpression): { index: number; subject: ts.Expression } | undefined {
    return this.converters.get(call);
  }

  private ofSite(site: Site): SlicedSite {
    const test = guardOf(site.node, node => this.copy(node));
    const guard = test === undefined ? undefined : this.add(test);
    return { ...inputsOf(this, this.analysis, site), guard };
  }

  /** Following zod's own code would slice most of the bundle, to no end. */
  private unlessBundledZod(declaration: ts.Node): string | undefined {
    const cause = whyBundled(this.program, declaration);
    return cause && isModuleLevel(declaration) && isPartOfZod(this.program, declaration) ? failure(cause) : undefined;
  }

  private ofGlobal(name: string, mention: ts.Node): string | undefined {
    if (STEADY_GLOBAL.test(name) || isWritten(mention)) return undefined;
    this.result.mayVary = true;
    const file = this.program.fileOf(mention);
    if (name === '__dirname' || name === '__filename')
      return `__s.path(${operand({ path: name === '__dirname' ? path.dirname(file) : file })})`;
    if (name !== 'process')
      return `__s.${/^(fetch|set(Timeout|Interval|Immediate))$/.test(name) ? 'effect' : 'unsure'}(${name})`;
    return this.ofProcess(mention);
  }

  private ofProcess(mention: ts.Node, members: string[] = []): string {
    this.result.mayVary = true;
    const expression = excerpt(ts.findAncestor(mention, node => !node.parent || !isAccess(node.parent))!);
    const keys = members.filter(key => key !== 'default').map(key => `[${quote(key)}]`);
    return `__s.outside(${quote(expression)})${keys.join('')}`;
  }

  private missing(specifier: ts.Expression): string {
    return failure({
      kind: 'import-missing',
      specifier: (specifier as ts.StringLiteral).text,
      at: this.program.where(specifier),
    });
  }

  private ofPackage({ specifier, source, path: members, isWired }: PackageMeaning): string {
    const { program } = this;
    // `precompile` and `precompiled` give back what they are given.
    if (isWired && /^precompiled?$/.test(members.at(-1) ?? '')) return 'value => value';
    const importer = program.fileOf(source);
    const file = program.project.packageFile(specifier, importer);
    if (file) return `__s.load(${quote(file)}, ${quote(members)}, ${quote(packageName(specifier))})`;
    // A bundler may well resolve any other package, through an alias or a plugin.
    if (packageName(specifier) !== 'zod') return this.missing(source);
    const advice = "Install the project's dependencies first.";
    return `__s.refuse(${quote(`cannot find ${quote(specifier)}. ${advice}`)}, ${quote(placeOf(program.locate(source)))})`;
  }

  private ofModule(file: string, mention: ts.Node): string {
    const { program } = this;
    const { project } = program;
    if (file.endsWith('.json')) return `JSON.parse(${quote(project.read(file).replace(/^\uFEFF/, ''))})`;
    if (!isSourceFile(file)) return failure({ kind: 'needs-loader', file: project.relative(file) });
    const getters = program
      .exportedNames(file)
      .sort()
      .flatMap(name => {
        const meaning = program.exported(file, name);
        const code = meaning && this.link(meaning, program.source(file).endOfFileToken, mention);
        return code ? [`{ key: ${quote(name)}, value: __s.later(() => ${code}) }`] : [];
      });
    return `__s.object([${getters.join(', ')}])`;
  }
}
