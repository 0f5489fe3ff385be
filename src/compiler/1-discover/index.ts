// The phase that reads the sources. It alone loads ts-morph.
import type { Location, Reason, SchemaRole, SdkLine } from '../../model/catalog.js';
import type { Deferrable, Hoisting, SiteInfo, Throwing, Wiring } from '../../model/facts.js';
import { ModuleNames } from '../../adapters/module-names.js';
import type { Project } from '../../project/project.js';
import type { SliceSource } from '../../model/slices.js';
import { Analysis } from '../../program/analysis.js';
import { withinStack } from '../../program/parse.js';
import { Program } from '../../program/program.js';
import { findDeferrables } from '../3-plan/deferrable.js';
import { planHoisting } from '../3-plan/hoist/plan.js';
import { locateField } from '../4-check/locate-field.js';
import { type Scan, scan } from './scan.js';
import { SiteDescriber } from './site-info.js';
import type { Site } from './sites.js';
import { Slicer } from './slice/slicer.js';
import { findWiring, startOfCode } from './wiring.js';

export { parseSource } from '../../program/parse.js';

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
