import { pathToFileURL } from 'node:url';
import { transform } from 'esbuild';
import type { Facts, SiteInfo } from '../../model/facts.js';
import type { SliceSource } from '../../model/slices.js';
import type { Project } from '../../project/project.js';
import { childScript, runChild } from './child-process.js';
import type { SliceResult } from './job.js';
import { compareRuns } from './variation.js';

export async function evaluateSlices(project: Project, infos: SiteInfo[], slices: SliceSource): Promise<SliceResult> {
  if (infos.length === 0) return { registrations: [], sitesByShape: [], packages: {}, readsOutside: false };
  const { fragments, ...tables } = slices;
  const code = await compileFragments(fragments);
  const run = (isSecondRun: boolean): Promise<SliceResult> =>
    runChild({
      job: { ...tables, code, infos, root: project.root, isSecondRun },
      label: 'Evaluating the schemas',
      args: [childScript('run-slices')],
      seconds: project.config.evaluationSeconds,
    });
  const [first, second] = await Promise.allSettled([run(false), slices.mayVary ? run(true) : undefined]);
  if (first.status === 'rejected') throw first.reason;
  const again = second.status === 'rejected' ? [] : (second.value ?? first.value).registrations;
  return { ...first.value, registrations: compareRuns(first.value.registrations, again, project.root) };
}

/** Evaluates the sites again, and has the `SchemaHook` that is `child/<script>` answer a question about their schemas. */
export async function askSchemas<Answer>(
  project: Project,
  { sites, slices: { fragments, ...tables } }: Pick<Facts, 'sites' | 'slices'>,
  script: string,
  question: unknown,
): Promise<Answer> {
  const hook = { url: pathToFileURL(childScript(script)).href, question };
  const { answer } = await runChild<SliceResult>({
    job: {
      ...tables,
      code: await compileFragments(fragments),
      infos: sites,
      root: project.root,
      isSecondRun: false,
      hook,
    },
    label: 'Trying values on the schemas',
    args: [childScript('run-slices')],
    seconds: project.config.evaluationSeconds,
  });
  return answer as Answer;
}

async function compileFragments(fragments: string[]): Promise<string> {
  const stripTypes = async (pieces: string[]): Promise<string> => {
    const source = `var fragments = [${pieces.map(piece => `(__s) => (${piece}\n)`).join(',\n')}];`;
    return (await transform(source, { loader: 'ts', target: 'node20', logLevel: 'silent' })).code;
  };
  try {
    return await stripTypes(fragments);
  } catch {
    // Some piece means nothing outside its file, and must not take the others with it.
    const failure = `__s.fail({ kind: 'syntax' })`;
    const checked = fragments.map(piece =>
      stripTypes([piece]).then(
        () => piece,
        () => failure,
      ),
    );
    return stripTypes(await Promise.all(checked));
  }
}
