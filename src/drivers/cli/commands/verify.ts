import path from 'node:path';
import type { Entry } from '../../../project/config.js';
import { isInside, isTypeScript } from '../../../project/paths.js';
import { realFolder } from '../../../project/project.js';
import { withProgress } from '../../../report/terminal.js';
import { describeRun, resolveRun } from '../../sources/run.js';
import { verifyFolder } from '../../verify/index.js';
import { asJson, asText, isSame } from '../../verify/report.js';
import { EXIT, reportingInterrupts } from '../exit.js';
import { entriesOf } from '../open-project.js';
import type { VerifyFlags } from '../usage/verify.js';
import { projectAround } from './apply.js';

export async function verify(given: string, options: VerifyFlags): Promise<number> {
  const folder = realFolder(given);
  const root = projectAround(folder);
  const { flags, verification } = await reportingInterrupts(() =>
    withProgress(async onProgress => {
      const resolved = await resolveRun(root, options, onProgress, programs => asBuilt(programs, root, folder));
      const entries = entriesOf(root, resolved);
      return { flags: resolved, verification: await verifyFolder(root, folder, entries, { onProgress }) };
    }),
  );
  for (const line of describeRun(flags)) console.error(line);
  console.log(options.format === 'json' ? JSON.stringify(asJson(verification), undefined, 2) : asText(verification));
  return isSame(verification) ? EXIT.done : EXIT.findings;
}

/** The programs in the folder, and then those that may be launchers of it. */
function asBuilt(programs: Entry[], root: string, folder: string): Entry[] {
  const rank = ({ file }: Entry): number => (isInside(folder, path.resolve(root, file)) ? 0 : 1);
  return programs.filter(({ file }) => !isTypeScript(file)).sort((a, b) => rank(a) - rank(b));
}
