// Describes each site for the later phases: its SDK line, and whether its server uses the generated code.
import { ts } from 'ts-morph';
import { CALL_PRECOMPILE, type Reason, RUN_INIT, type SdkLine } from '../../model/catalog.js';
import type { SiteInfo } from '../../model/facts.js';
import { UserError } from '../../model/errors.js';
import { REPLACED, SDK_PACKAGES } from '../../adapters/index.js';
import { installedPackage, resolvePackage } from '../../project/packages.js';
import type { Analysis } from '../../program/analysis.js';
import type { PackageMeaning, Program } from '../../program/program.js';
import { calleeName, keyText, rewrap } from '../../program/syntax.js';
import type { Scan } from './scan.js';
import { isServerSite, lineOfSpecifier, type ServerSite, type Site } from './sites.js';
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
    const location = this.program.locate(calleeName(site.call));
    const lines = { start: lineAt(site.call.getStart()), end: lineAt(site.call.arguments.pos) };
    const common = { kind: site.kind, method: site.method, location, lines };
    if (!isServerSite(site)) {
      const library = site.method.endsWith('toJSONSchema') ? undefined : this.program.packageOf(site.subject);
      const unwired = site.isWired
        ? undefined
        : (this.whyOutOfReach(library) ?? { cause: 'it does not go through the generated folder', remedy: RUN_INIT });
      return {
        ...common,
        unwired,
        isListed: isListed(site.call),
        isGuarded: !!ts.findAncestor(site.call, ts.isTryStatement),
      };
    }
    const line = this.lineOf(site);
    if (line === 'v2' && (site.method === 'tool' || site.method === 'prompt')) return undefined;
    return { ...common, line, sdkFile: this.sdkFile(site, line), unwired: this.whyUnwired(site.call, line) };
  }

  /** Judged by the servers in the call's own file, or else by all of the project's. */
  whyUnwired(call: ts.Node | undefined, line: SdkLine): Reason | undefined {
    const ofLine = this.servers.filter(server => (server.line ?? line) === line);
    const nearby = ofLine.filter(server => server.node.getSourceFile() === call?.getSourceFile());
    const servers = nearby.length > 0 ? nearby : ofLine;
    if (servers.length === 0) return { cause: 'no McpServer is built in the sources', remedy: CALL_PRECOMPILE };
    const unwired = servers.find(server => !server.isWired);
    if (!unwired) return undefined;
    const cause = `the server built at ${this.program.where(unwired.node)} does not use the generated folder`;
    return this.whyOutOfReach(unwired.meaning) ?? { cause, remedy: RUN_INIT };
  }

  private whyOutOfReach(library: PackageMeaning | undefined): Reason | undefined {
    if (!library || !isOutOfReach(library)) return undefined;
    return {
      cause: `${library.specifier} is loaded at ${this.program.where(library.source)} by the file's own \`require\``,
      remedy: 'Load it with an import declaration.',
    };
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
    throw new UserError(`${this.program.where(call)}: ${SDK_PACKAGES[line]} ${cause}.`);
  }
}

/** Whether the call is the value of `inputSchema` in an object that has a `name`. */
function isListed(call: ts.CallExpression): boolean {
  const { parent } = rewrap(call);
  if (!ts.isPropertyAssignment(parent) || keyText(parent.name) !== 'inputSchema') return false;
  return parent.parent.properties.some(({ name }) => keyText(name) === 'name');
}
