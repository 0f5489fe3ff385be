// The phase that reads the sources. It alone loads ts-morph.
import type { Location, Reason, SchemaRole, SdkLine } from '../catalog.js';
import type { Deferrable, Hoisting, SiteInfo, Throwing, Wiring } from '../discovery.js';
import { ModuleNames } from '../module-names.js';
import type { Project } from '../project/project.js';
import type { SliceSource } from '../slices.js';
import { Analysis } from './analysis/analysis.js';
import { withinStack } from './analysis/parse.js';
import { Program } from './analysis/program.js';
import { findDeferrables } from './deferrable.js';
import { planHoisting } from './hoist/plan.js';
import { locateField } from './locate-field.js';
import { type Scan, scan } from './scan.js';
import { SiteDescriber } from './site-info.js';
import type { Site } from './sites.js';
import { Slicer } from './slice/slicer.js';
import { findWiring, startOfCode } from './wiring.js';

export { parseSource } from './analysis/parse.js';

export class Discovery {
  readonly names: ModuleNames;
  readonly wiring: Wiring;
  private readonly analysis: Analysis;
  private readonly scan: Scan;
  private readonly describer: SiteDescriber;
  private described: { site: Site; info: SiteInfo }[] | undefined;

  constructor(project: Project, files = project.sources) {
    this.names = new ModuleNames(project);
    this.analysis = new Analysis(new Program(project, this.names.replacedBy));
    this.scan = scan(this.analysis.program, files);
    this.wiring = findWiring(this.analysis, this.scan);
    this.describer = new SiteDescriber(this.analysis, this.scan, this.names.mainLine);
  }

  get sites(): SiteInfo[] {
    return this.found().map(({ info }) => info);
  }

  slices(): SliceSource {
    return new Slicer(this.analysis).slice(this.found().map(({ site }) => site));
  }

  hoisting(throwing: Throwing = new Set()): Hoisting {
    return withinStack('A schema', () => planHoisting(this.analysis, this.scan.sites, throwing));
  }

  deferrables(): Deferrable[] {
    return findDeferrables(
      this.analysis,
      this.found().map(({ site }) => site),
    );
  }

  /** Where an import can go, on the line of the file's first statement. */
  startOfCode(file: string): number {
    return startOfCode(this.analysis.program.source(file));
  }

  whyUnwired(line: SdkLine): Reason | undefined {
    return this.describer.whyUnwired(undefined, line);
  }

  locateField(site: number, role: SchemaRole, tool: string | undefined, path: string[]): Location | undefined {
    return locateField(this.analysis, this.found()[site]!.site, role, tool, path);
  }

  private found(): { site: Site; info: SiteInfo }[] {
    return (this.described ??= this.scan.sites.flatMap(site => {
      const info = this.describer.describe(site);
      return info ? [{ site, info }] : [];
    }));
  }
}
