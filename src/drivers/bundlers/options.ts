import type { ProjectOptions } from '../../project/config.js';

export interface Options extends ProjectOptions {
  /** Makes it an error to leave anything to run time. */
  strict?: boolean;
}
