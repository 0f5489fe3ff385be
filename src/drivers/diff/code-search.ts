// What a comparison asks about one package's code. It is parsed again only once a place is asked for.
import { openProgram } from '../../compiler/1-discover/index.js';
import { placer } from '../../compiler/4-check/placer.js';
import type { AnalyzedPackage } from '../../compiler/workspace.js';
import type { Registration } from '../../model/catalog.js';
import type { Location } from '../../model/location.js';
import { isWrittenIn } from '../../program/definitions.js';

export class CodeSearch {
  private readonly code: AnalyzedPackage;
  private place?: ReturnType<typeof placer>;

  constructor(code: AnalyzedPackage) {
    this.code = code;
  }

  locate(registration: Registration, pointer: string[]): Location {
    this.place ??= placer(openProgram(this.code.project), this.code.result);
    return this.place(registration, pointer);
  }

  mentions(name: string): boolean {
    return isWrittenIn(this.code.project, name);
  }
}
