// What differs between Windows and the other systems, apart from paths.
import path from 'node:path';

export const IS_WINDOWS = path.sep === '\\';

/** Ends a process that was started `detached`, with all that it started. Windows has no groups, so there it ends alone. */
export function killGroup(pid: number): void {
  try {
    process.kill(IS_WINDOWS ? pid : -pid, 'SIGKILL');
  } catch {
    // It has ended already.
  }
}
