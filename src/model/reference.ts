// The tools as a manual shows them. It holds no places or sizes, so it changes only when the tools do.
import type { ListedTool } from './catalog.js';
import type { Condition } from './contract.js';
import type { Argument } from './inventory.js';

export interface ReferenceTool {
  name: string;
  /** The first of its forms. Absent if it could not be evaluated. */
  definition?: ListedTool;
  /** What it depends on. Absent where every client gets it. */
  conditions?: Condition[];
  /** Those of all its forms. `varies` is set for one that some forms lack, or require otherwise. */
  arguments: (Argument & { varies: boolean })[];
}

export interface ReferenceSection {
  /** In a workspace, the folder of the package. */
  package?: string;
  tools: ReferenceTool[];
}
