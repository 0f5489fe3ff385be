// What the parent and the child process tell each other, through files in a folder of their own.
import type { Registration, SchemaRecord, SdkLine } from '../../model/catalog.js';
import type { Place } from '../../model/errors.js';
import type { SiteId, SiteInfo } from '../../model/facts.js';
import type { Location } from '../../model/location.js';
import type { SliceSource } from '../../model/slices.js';
import type { Entry } from '../../project/config.js';
import type { ModuleFormat } from '../../project/packages.js';
import type { Context, Machine } from './child/machine.js';
import type { Candidate } from './child/reconcile.js';
import type { ClientKind, Listing, Send } from './conversation.js';

/** The variable that names that folder. */
export const JOB_VARIABLE = 'MCP_AOT_JOB';
export const RECORDER_KEY = 'mcp-aot.recorder';

export const JOB_FILES = {
  /** What the child is started with. */
  start: 'start.json',
  /** The latest job of a child that does several. */
  job: 'job.json',
  result: 'result.json',
  /** What is being evaluated, so that the parent can name it if the child hangs or dies. */
  progress: 'progress.txt',
  /** The milliseconds that count towards the time limit, so far. */
  clock: 'clock.txt',
  outOfMemory: 'out-of-memory',
} as const;

interface BaseJob {
  root: string;
  /** The second run has another clock, other random numbers and another account, to expose what depends on them. */
  isSecondRun: boolean;
}

export interface SliceStart extends Pick<BaseJob, 'isSecondRun'> {
  /** Files of the SDK and of zod, to load while there is no job yet. */
  libraries: string[];
}

export interface SliceJob extends Pick<BaseJob, 'root'>, Omit<SliceSource, 'fragments'> {
  /** JavaScript that declares `fragments`, an array of functions. */
  code: string;
  infos: SiteInfo[];
  /** The positions of the sites to evaluate. */
  wanted: number[];
  /** The converter calls that other sites have made already. */
  covered: SiteId[];
  /** The URL of a module whose default export is a `SchemaHook`, and what to ask it. */
  hook?: { url: string; question: unknown };
}

/** How the application is loaded: as it would run after `init`, but with the recorder behind the generated modules. */
export interface Overlay {
  root: string;
  outDir: string;
  mainLine: SdkLine;
  sources: Record<string, string>;
  generated: Record<ModuleFormat, Record<string, string>>;
  /** Specifiers that reach a generated module through tsconfig's `paths`, or a stub of another runtime's module. */
  aliases: Record<string, string>;
  /** By importer and specifier, the sources that Node would not find, such as those of a package that is not built. */
  unbuilt: Record<string, Record<string, string>>;
}

export interface EntryJob extends BaseJob {
  entry: Entry;
  overlay: Overlay;
  /** The sources outside the root, whose registrations the entry vouches for as well. */
  linkedSources: string[];
  format: ModuleFormat;
  needsTypeScript: boolean;
  tsconfig?: string;
  client?: ClientKind;
  /** The URL of a module whose default export is an `EntryObserver`, and what to ask it. */
  observer?: { url: string; question: unknown };
}

/** Stands in for the recorder, to see the server as it is deployed. It talks to the server, and finishes the job. */
export interface EntryObserver {
  /** Called for each copy of McpServer as it loads. */
  watch(McpServer: { prototype: object }): void;
  overStdio(): Promise<never>;
  /** Each connection is to a new server, where the entry can build one. */
  over(connect: () => Promise<Send>): Promise<never>;
}

export interface Recorded extends Omit<Registration, 'location'> {
  /** The calls that led here, innermost first, within the project. */
  frames: Location[];
  /** Whether its server was built from the generated class, or passed to `precompile`. */
  isOnWiredServer?: boolean;
}

export interface SliceResult extends SliceEffects {
  registrations: Registration[];
  /** The sites whose tools were found by their shape. */
  sitesByShape: string[];
}

export interface SliceEffects {
  /** The packages that were loaded, each with one of its files. */
  packages: Record<string, string>;
  readsOutside: boolean;
}

export interface SliceReply extends SliceEffects {
  /** By the position of each site that was evaluated. */
  explored: [site: number, Candidate[]][];
  /** Whether a later job of the process could tell that this one ran, as by a global or a patch of zod. */
  leftMarks: boolean;
  /** What the job's hook returned. */
  answer?: unknown;
}

/** In the child, a record keeps the schema that it was made from under this key, which JSON leaves out. */
export const LIVE_SCHEMA: unique symbol = Symbol.for('mcp-aot.schema');

/** Runs in the child once every site is evaluated. The question and the answer travel as JSON. */
export type SchemaHook<Question, Answer> = (
  question: Question,
  registrations: Registration[],
  schemaOf: (record: SchemaRecord) => object | undefined,
  /** A schema's own code may read its caller's arguments, so it must run in the context that built it. */
  slices: { machine: Machine; contextOf: (registration: Registration) => Context },
) => Answer | Promise<Answer>;

export interface EntryResult {
  recorded: Recorded[];
  /** What `tools/list` gave, where the child asked for it itself. */
  listed?: Listing;
}

/** Names what is being evaluated, in an error. */
export interface Label {
  text: string;
  place?: Place;
  /** Tells apart the rounds at one place, each of which has the whole time limit. */
  step?: number;
}

export type Outcome<Result> = Result | { refusal: string; place?: Place };
