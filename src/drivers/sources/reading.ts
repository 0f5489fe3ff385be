// What a source gives the commands.
import type { AnalyzedPackage } from '../../compiler/workspace.js';
import type { Contract, ContractItem } from '../../model/contract.js';
import type { Location } from '../../model/location.js';

/** The contract of one package, one saved list or one server that was asked. */
export interface Part {
  contract: Contract;
  /** The absolute folder that its locations are relative to. */
  root: string;
  /** Set where the code was read. */
  code?: AnalyzedPackage;
  /** Names the file or the server, where the code was not read. */
  label?: string;
  /**
   * Set where the code was not read. Gives the place of a member of an item's definition, such as
   * `['inputSchema', 'properties', 'limit']`, or of the nearest thing around it.
   */
  locate?(item: ContractItem<unknown>, pointer: string[]): Location | undefined;
}

export interface Reading {
  /** The absolute folder that a report's paths are relative to. */
  root: string;
  parts: Part[];
  /** Set where nothing at all is known, so that having no findings or no changes would prove nothing. */
  whyEmpty?: string;
  /** A sentence on how to learn what is unknown, where there is a way. */
  advice?: string;
  /** Lines for stderr that say what was run. */
  remarks?: string[];
}
