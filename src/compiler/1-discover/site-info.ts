// Describes each site for the later phases: its SDK line, and whether its server uses the generated code.
import path from 'node:path';
import { lineOfSpecifier, packageName, REPLACED, SDK_PACKAGES } from '../../adapters/index.js';
import { sdkHome } from '../../project/sdk-home.js';
import type { SdkLine } from '../../model/catalog.js';
import { placeOf, UserError } from '../../model/errors.js';
import type { SiteInfo } from '../../model/facts.js';
import type { Unwired } from '../../model/reasons.js';
import type { Analysis } from '../../program/analysis.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { contains } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { installedPackage, resolvePackage } from '../../project/packages.js';
import { isInside } from '../../project/paths.js';
import { bundledIn } from './bundled.js';
import { whyTableUnused } from './guests.js';
import { listEntryOf } from './list-entry.js';
import type { LibraryUse, Scan } from './scan.js';
import { describeCall } from './site-call.js';
import { type ConverterSite, isServerSite, type ServerSite, type Site } from './sites.js';
import { handlerCallback, isOutOfReach, isPrecompiled } from './wiring.js';

/** A place that builds servers. Without a line, it builds whichever the project has. */
interface ServerSource {
  node: ts.Node;
  line?: SdkLine;
  isWired: boolean;
  /** Where its class comes from. */
  meaning?: PackageMeaning;
}

export class SiteDescriber {
  private readonly analysis: Analysis;
  private readonly program: Program;
  private readonly mainLine: SdkLine;
  private readonly servers: ServerSource[];
  private readonly uses: LibraryUse[];
  private readonly editable: Set<string>;
  private readonly sdkFiles = new Map<string, string | undefined>();
  private sdkHome?: string;

  constructor(analysis: Analysis, scan: Scan, mainLine: SdkLine) {
    this.analysis = analysis;
    this.program = analysis.program;
    this.mainLine = mainLine;
    this.editable = new Set(this.program.project.editable);
    this.uses = scan.uses;
    const isInFileWithPrecompile = (node: ts.Node): boolean =>
      scan.precompileCalls.some(call => call.getSourceFile() === node.getSourceFile());
    this.servers = [
      ...scan.uses.flatMap(({ node, serverLine, meaning }) =>
        serverLine
          ? [{ node, meaning, line: serverLine, isWired: meaning.isWired || isInFileWithPrecompile(node) }]
          : [],
      ),
      ...scan.handlerCalls.map(node => ({ node, isWired: isPrecompiled(scan, node, handlerCallback(analysis, node)) })),
      ...scan.precompileCalls.map(node => ({ node, isWired: true })),
    ];
  }

  /** Undefined for a method that the project's SDK does not have. */
  describe(site: Site): SiteInfo | undefined {
    const { node, adapter, form } = site;
    const lineAt = (position: number): number => node.getSourceFile().getLineAndCharacterOfPosition(position).line + 1;
    const lines = {
      start: lineAt(node.getStart()),
      end: lineAt(ts.isSourceFile(node) ? node.end : node.arguments!.pos),
    };
    const bundled = this.program.ofFile(this.program.fileOf(node), bundledIn);
    const common = { ...describeCall(this.program, site), lines, ...(bundled.length > 0 && { bundled }) };
    if (!isServerSite(site)) {
      return {
        ...common,
        unwired: this.whyCallUnwired(site),
        isListed: !!listEntryOf(this.analysis, site.node),
        isGuarded: !!ts.findAncestor(node, ts.isTryStatement),
      };
    }
    if (adapter.isLowLevel) return { ...common, isLowLevel: true };
    if (site.kind === 'instructions') return common;
    if (adapter.framework) return { ...common, ...this.ofFramework(site, adapter.framework) };
    const line = this.lineOf(site);
    if ((form.line ?? line) !== line) return undefined;
    const unwired = site.kind === 'resource' ? undefined : this.whyUnwired(node, line);
    // A bundle needs no installed SDK. Without one, its sites fail and say why.
    const isAlone = bundled.length > 0 && !installedPackage(SDK_PACKAGES[line], this.program.project.root);
    return { ...common, sdk: line, sdkFile: isAlone ? undefined : this.sdkFile(site, line), unwired };
  }

  /** Judged by the servers in the call's own file, or else by all of the project's. */
  whyUnwired(call: ts.Node | undefined, line: SdkLine): Unwired | undefined {
    const ofLine = this.servers.filter(server => (server.line ?? line) === line);
    const nearby = ofLine.filter(server => server.node.getSourceFile() === call?.getSourceFile());
    const servers =
      [nearby, ofLine.filter(({ node }) => this.isEditable(node))].find(some => some.length > 0) ?? ofLine;
    if (servers.length === 0) return { code: 'no-server' };
    const unwired = servers.find(server => !server.isWired);
    if (!unwired) return whyTableUnused(this.program.project);
    const code = this.isEditable(unwired.node) ? 'server-unwired' : 'server-not-editable';
    return this.whyOutOfReach(unwired.meaning) ?? { code, at: this.program.where(unwired.node) };
  }

  private whyCallUnwired({ node: call, method, subject, isWired }: ConverterSite): Unwired | undefined {
    const { program } = this;
    const library = method.endsWith('toJSONSchema') ? undefined : program.packageOf(subject);
    // Another package's runtime has this project's table only if that package is its host.
    const isInHost = program.project.hosts?.some(({ root }) => isInside(root, program.fileOf(call)));
    if (!this.isEditable(call) && !isInHost) return { code: 'call-not-editable', at: program.where(call) };
    return isWired ? undefined : (this.whyOutOfReach(library) ?? { code: 'call-unwired' });
  }

  private isEditable(node: ts.Node): boolean {
    return this.editable.has(this.program.fileOf(node));
  }

  private ofFramework({ node, kind, adapter: { name, standIn } }: ServerSite, specifier: string): Partial<SiteInfo> {
    const { program } = this;
    const uses = this.uses.filter(({ replaced }) => replaced === standIn?.id);
    const source = ts.isSourceFile(node) ? undefined : program.packageOf(node.expression)?.source;
    const sdkFile = this.libraryFile(specifier, [...uses.map(use => use.node), source ?? node]);
    const found = { framework: name, sdkFile };
    if (kind !== 'tool') return found;
    if (uses.length === 0) return { ...found, unwired: { code: 'converted-by-dependency' } };
    const plain = uses.find(({ meaning }) => !meaning.isWired);
    if (!plain) return found;
    return {
      ...found,
      unwired: this.whyOutOfReach(plain.meaning) ?? { code: 'server-unwired', at: program.where(plain.node) },
    };
  }

  private whyOutOfReach(library: PackageMeaning | undefined): Unwired | undefined {
    if (!library || !isOutOfReach(library)) return undefined;
    return { code: 'own-require', specifier: library.specifier, at: this.program.where(library.source) };
  }

  private lineOf({ node: call, receiver }: ServerSite): SdkLine {
    // A file may build a server of each line.
    const declaration = receiver && this.program.declarationOf(receiver);
    const nearby = this.servers.filter(server => server.line && server.node.getSourceFile() === call.getSourceFile());
    const built = nearby.find(({ node }) => declaration && contains(declaration, node)) ?? nearby[0];
    const { project } = this.program;
    const file = this.program.fileOf(call);
    const importsServer = (specifier: string): boolean => Object.values<string>(REPLACED).includes(specifier);
    const imported = project.specifiers(file).filter(importsServer).map(lineOfSpecifier).find(Boolean);
    const lines = new Set(this.servers.flatMap(server => server.line ?? []));
    return built?.line ?? imported ?? (lines.size === 1 ? [...lines][0]! : this.mainLine);
  }

  /** A package that only defines tools may have no SDK, and then that of the package with the server counts. */
  private sdkFile({ node: call }: ServerSite, line: SdkLine): string {
    const builders = this.servers.filter(server => server.line === line);
    const nearest = builders.toSorted((a, b) => this.distance(a.node, call) - this.distance(b.node, call));
    const borrowed = builders.length === 0 && this.borrowedSdk(line, call);
    if (borrowed) return borrowed;
    return this.libraryFile(REPLACED[line], [...nearest.map(({ node, meaning }) => meaning?.source ?? node), call]);
  }

  private borrowedSdk(line: SdkLine, call: ts.Node): string | undefined {
    const { project } = this.program;
    const home = (this.sdkHome ??= sdkHome(project.root));
    if (home === project.root) return undefined;
    return resolvePackage(REPLACED[line], path.join(home, 'package.json'), project.format(this.program.fileOf(call)));
  }

  private distance(server: ts.Node, call: ts.Node): number {
    const [serverFormat, callFormat] = [server, call].map(node =>
      this.program.project.format(this.program.fileOf(node)),
    );
    const apart = server.getSourceFile() === call.getSourceFile() ? 0 : this.isEditable(server) ? 1 : 2;
    // Build output may hold each module as ESM and as CommonJS, and each has its own copy of the SDK.
    return apart + (serverFormat === callFormat ? 0 : 3);
  }

  /** The file that the first of these places to have the library would load. */
  private libraryFile(specifier: string, places: ts.Node[]): string {
    const { project } = this.program;
    for (const file of places.map(node => this.program.fileOf(node))) {
      const key = `${specifier} ${file}`;
      if (!this.sdkFiles.has(key)) this.sdkFiles.set(key, project.packageFile(specifier, file));
      const found = this.sdkFiles.get(key);
      if (found) return found;
    }
    const name = packageName(specifier);
    const version = installedPackage(name, project.root)?.version;
    const cause = version
      ? `${version} has no McpServer`
      : "is not installed. Install the project's dependencies first";
    throw UserError.at(placeOf(this.program.locate(places.at(-1)!)), `${name} ${cause}.`);
  }
}
