// Asks the real schemas of both sides about each input that may have changed, and corrects the verdicts by that.
import { type Match, namesIn, type Side } from '../../contract/changes.js';
import { argumentsSchema } from '../../contract/compare-entries.js';
import { pointerTo } from '../../contract/compare-fields.js';
import { callsToTry, type Outcome, repairedCalls } from '../../contract/live/calls.js';
import type { Fields } from '../../contract/live/fields.js';
import { judgeLive } from '../../contract/live/judge.js';
import type { Note } from '../../contract/report.js';
import { parseDocument, type SchemaDocument } from '../../contract/schema/parse.js';
import { accepts } from '../../contract/schema/validate.js';
import type { Sample } from '../../contract/values.js';
import type { ListedTool } from '../../model/catalog.js';
import type { ContractItem, ListedPrompt } from '../../model/contract.js';
import { firstLine, UserError } from '../../model/errors.js';
import type { JsonObject } from '../../model/json.js';
import type { RunOptions } from '../../model/result.js';
import type { TrialResult, Verdict } from '../../model/trials.js';
import type { Part } from '../sources/index.js';
import type { PartOf } from './compare-readings.js';

/** One match on its way through the trials. */
interface Inquiry {
  match: Match;
  fields?: Fields;
  calls?: Sample[];
}

type Answers = Map<Inquiry, Partial<Record<Side, TrialResult>>>;

const SIDES: Side[] = ['base', 'head'];
const itemOf = ({ before, after }: Match, side: Side): ContractItem<unknown> => (side === 'base' ? before : after)!;
const recordOf = ({ registration }: ContractItem<unknown>): string | undefined =>
  registration?.schemas.find(({ role }) => role === 'input')?.json;

/** Replaces the differences of the matches. */
export async function tryLive(matches: Match[], partOf: PartOf, onProgress: RunOptions['onProgress']): Promise<Note[]> {
  const hasCode = (match: Match): boolean => SIDES.every(side => partOf(itemOf(match, side))?.code);
  const inquiries = matches
    .filter(match => !match.isWhole && (match.subject === 'tool' || match.subject === 'prompt') && hasCode(match))
    .map((match): Inquiry => ({ match }));
  if (inquiries.length === 0) return [];
  onProgress?.('Trying calls on both sides');
  try {
    await inquire(inquiries, some => ask(some, partOf));
    return [];
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    return [{ code: 'not-tried', cause: firstLine(error.message) }];
  }
}

async function inquire(all: Inquiry[], answersTo: (some: Inquiry[]) => Promise<Answers>): Promise<void> {
  for (const [inquiry, { base, head }] of await answersTo(all)) {
    if (!base?.fields || !head?.fields) continue;
    const { match } = inquiry;
    inquiry.fields = { base: base.fields, head: head.fields };
    const calls = isParsed(match) ? callsToTry(listedInput(match, 'base'), match.differences, inquiry.fields) : [];
    inquiry.calls = match.subject === 'prompt' ? calls.filter(holdsOnlyStrings) : calls;
  }
  const outcomes = new Map<Inquiry, Outcome[]>();
  const tryCalls = async (some: Inquiry[]): Promise<void> => {
    for (const [inquiry, results] of await answersTo(some)) outcomes.set(inquiry, outcomesOf(inquiry, results));
  };
  await tryCalls(all.filter(({ calls }) => calls?.length));
  for (const [inquiry, found] of outcomes) inquiry.calls = repairedCalls(found);
  await tryCalls(all.filter(({ calls }) => calls?.length));
  for (const inquiry of all) if (inquiry.fields) conclude(inquiry.match, inquiry.fields, outcomes.get(inquiry) ?? []);
}

/** A low-level server lists a schema, and nothing says that its handler parses with it. */
function isParsed(match: Match): boolean {
  return SIDES.every(side => itemOf(match, side).registration?.sdk ?? itemOf(match, side).registration?.framework);
}

function holdsOnlyStrings({ value }: Sample): boolean {
  return Object.values(value as JsonObject).every(field => typeof field === 'string');
}

function listedInput(match: Match, side: Side): JsonObject {
  const { definition } = itemOf(match, side);
  return match.subject === 'prompt'
    ? argumentsSchema(definition as ListedPrompt)
    : (definition as ListedTool).inputSchema;
}

/** One child for each package, and the two sides at once. */
async function ask(inquiries: Inquiry[], partOf: PartOf): Promise<Answers> {
  const { trySchemas } = await import('../../compiler/trials.js');
  const answers: Answers = new Map(inquiries.map(inquiry => [inquiry, {}]));
  async function askPart(part: Part, side: Side): Promise<void> {
    const own = inquiries.filter(({ match }) => partOf(itemOf(match, side)) === part);
    const trials = own.map(({ match, calls }) => ({
      kind: match.subject as 'tool' | 'prompt',
      name: itemOf(match, side).key!,
      role: 'input' as const,
      values: calls?.map(({ value }) => value),
    }));
    const results = await trySchemas(part.code!.project, part.code!.result.facts, trials);
    own.forEach((inquiry, index) => {
      const forms = results[index]!;
      const item = itemOf(inquiry.match, side);
      // A default that is drawn anew makes the JSON differ. An entry may have seen another schema than the code shows.
      const varies = forms.length === 1 && item.registration?.schemas.some(record => record.varies);
      answers.get(inquiry)![side] = forms.find(({ json }) => json === recordOf(item) || varies);
    });
  }
  const outcomes = await Promise.allSettled(
    SIDES.map(async side => {
      for (const part of new Set(inquiries.map(({ match }) => partOf(itemOf(match, side))!))) await askPart(part, side);
    }),
  );
  for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason;
  return answers;
}

function outcomesOf({ match, calls }: Inquiry, results: Partial<Record<Side, TrialResult>>): Outcome[] {
  const [base, head] = SIDES.map(side => withCaps(match, side, calls!, results[side]?.verdicts));
  return base && head ? calls!.map((call, index) => ({ ...call, base: base[index]!, head: head[index]! })) : [];
}

/** A batch cap is in the list, and is enforced before the schema is asked. */
function withCaps(match: Match, side: Side, calls: Sample[], verdicts: Verdict[] | undefined): Verdict[] | undefined {
  const propertiesOf = (schema: JsonObject): Record<string, JsonObject | undefined> =>
    Object(schema.properties) as never;
  const own = propertiesOf(JSON.parse(recordOf(itemOf(match, side)) ?? '{}') as JsonObject);
  const caps = Object.entries(propertiesOf(listedInput(match, side))).flatMap(([name, field]) =>
    JSON.stringify(field).includes('"maxItems"') && JSON.stringify(field) !== JSON.stringify(own[name]) ? name : [],
  );
  if (caps.length === 0) return verdicts;
  const listed = parseDocument(listedInput(match, side));
  return verdicts?.map((verdict, index) => {
    const call = calls[index]!.value as JsonObject;
    const isOver = (name: string, items = call[name]): boolean =>
      Array.isArray(items) &&
      accepts(listed, call) === false &&
      accepts(listed, { ...call, [name]: items.slice(0, 1) }) === true;
    const name = verdict.is === 'accepted' ? caps.find(one => isOver(one)) : undefined;
    return name === undefined
      ? verdict
      : { is: 'refused', issues: [{ path: [name], message: 'It is over the batch cap' }] };
  });
}

function conclude(match: Match, fields: Fields, outcomes: Outcome[]): void {
  let listed: SchemaDocument | undefined;
  const head = (): SchemaDocument => (listed ??= parseDocument(listedInput(match, 'head')));
  const judged = judgeLive(match.differences, {
    fields,
    outcomes,
    isUnlisted: call => accepts(head(), call) === false,
  });
  match.differences = judged.map(difference => {
    if (difference.pointer !== undefined || difference.role !== 'input') return difference;
    if (match.subject === 'prompt') return { ...difference, pointer: '/arguments' };
    return { ...difference, pointer: `/inputSchema${pointerTo(head().root, namesIn(difference.path))}` };
  });
}
