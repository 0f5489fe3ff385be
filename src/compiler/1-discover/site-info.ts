// Describes each site for the later phases: its SDK line, and whether its server uses the generated code.
import { REPLACED, SDK_PACKAGES } from '../../adapters/index.js';
import type { SdkLine } from '../../model/catalog.js';
import { placeOf, UserError } from '../../model/errors.js';
import type { SiteInfo } from '../../model/facts.js';
import type { Unwired } from '../../model/reasons.js';
import type { Analysis } from '../../program/analysis.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { keyText, rewrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { installedPackage, resolvePackage } from '../../project/packages.js';
import type { Scan } from './scan.js';
import { describeCall, isServerSite, lineOfSpecifier, type ServerSite, type Site } from './sites.js';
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
  private readonly program: Program;
  private readonly mainLine: SdkLine;
  private readonly servers: ServerSource[];
  private readonly sdkFiles = new Map<string, string | undefined>();

  constructor(analysis: Analysis, scan: Scan, mainLine: SdkLine) {
    this.program = analysis.program;
    this.mainLine = mainLine;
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

  /** Undefined for a `.tool()` or `.prompt()` in a project whose SDK has no such method. */
  describe(site: Site): SiteInfo | undefined {
    const source = site.call.getSourceFile();
    const lineAt = (position: number): number => source.getLineAndCharacterOfPosition(position).line + 1;
    const lines = { start: lineAt(site.call.getStart()), end: lineAt(site.call.arguments.pos) };
    const common = { ...describeCall(this.program, site), lines };
    if (!isServerSite(site)) {
      const library = site.method.endsWith('toJSONSchema') ? undefined : this.program.packageOf(site.subject);
      const unwired = site.isWired ? undefined : (this.whyOutOfReach(library) ?? { code: 'call-unwired' as const });
      return {
        ...common,
        unwired,
        isListed: isListed(site.call),
        isGuarded: !!ts.findAncestor(site.call, ts.isTryStatement),
      };
    }
    const line = this.lineOf(site);
    if (line === 'v2' && (site.method === 'tool' || site.method === 'prompt')) return undefined;
    return { ...common, sdk: line, sdkFile: this.sdkFile(site, line), unwired: this.whyUnwired(site.call, line) };
  }

  /** Judged by the servers in the call's own file, or else by all of the project's. */
  whyUnwired(call: ts.Node | undefined, line: SdkLine): Unwired | undefined {
    const ofLine = this.servers.filter(server => (server.line ?? line) === line);
    const nearby = ofLine.filter(server => server.node.getSourceFile() === call?.getSourceFile());
    const servers = nearby.length > 0 ? nearby : ofLine;
    if (servers.length === 0) return { code: 'no-server' };
    const unwired = servers.find(server => !server.isWired);
    if (!unwired) return undefined;
    return this.whyOutOfReach(unwired.meaning) ?? { code: 'server-unwired', at: this.program.where(unwired.node) };
  }

  private whyOutOfReach(library: PackageMeaning | undefined): Unwired | undefined {
    if (!library || !isOutOfReach(library)) return undefined;
    return { code: 'own-require', specifier: library.specifier, at: this.program.where(library.source) };
  }

  private lineOf({ call }: ServerSite): SdkLine {
    const built = this.servers.find(server => server.line && server.node.getSourceFile() === call.getSourceFile());
    const { project } = this.program;
    const file = this.program.fileOf(call);
    const importsServer = (specifier: string): boolean => Object.values<string>(REPLACED).includes(specifier);
    const imported = project.specifiers(file).filter(importsServer).map(lineOfSpecifier).find(Boolean);
    const lines = new Set(this.servers.flatMap(server => server.line ?? []));
    return built?.line ?? imported ?? (lines.size === 1 ? [...lines][0]! : this.mainLine);
  }

  private sdkFile({ call }: ServerSite, line: SdkLine): string {
    const { project } = this.program;
    const file = this.program.fileOf(call);
    const key = `${line} ${file}`;
    if (!this.sdkFiles.has(key)) this.sdkFiles.set(key, resolvePackage(REPLACED[line], file, project.format(file)));
    const found = this.sdkFiles.get(key);
    if (found) return found;
    const version = installedPackage(SDK_PACKAGES[line], project.root)?.version;
    const cause = version
      ? `${version} has no McpServer`
      : "is not installed. Install the project's dependencies first";
    throw UserError.at(placeOf(this.program.locate(call)), `${SDK_PACKAGES[line]} ${cause}.`);
  }
}

/** Whether the call is the value of `inputSchema` in an object that has a `name`. */
function isListed(call: ts.CallExpression): boolean {
  const { parent } = rewrap(call);
  if (!ts.isPropertyAssignment(parent) || keyText(parent.name) !== 'inputSchema') return false;
  return parent.parent.properties.some(({ name }) => keyText(name) === 'name');
}
