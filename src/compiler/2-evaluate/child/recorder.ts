// Stands behind the generated modules while an entry runs, and notes each schema with the line that passed it.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { describeRegistration } from '../../../model/catalog.js';
import { placeOf } from '../../../model/errors.js';
import type { Location } from '../../../model/location.js';
import { isInside, relativePath } from '../../../project/paths.js';
import {
  createDropIns,
  type DropIns,
  hasExpectedMethods,
  INPUT_ARGUMENT,
  markWithoutMetadata,
  OUTPUT_ARGUMENT,
  type RegisteredPrompt,
  type RegisteredTool,
  type SdkClass,
  sdkOf,
  type SdkServer,
} from '../../../runtime/build-time.js';
import type { EntryJob, Label, Recorded } from '../job.js';
import { recordDirect, recordPrompt, recordTool } from './record.js';

interface Noted<Item> {
  server: SdkServer;
  name: string;
  item: Item;
  frames: Location[];
}

export class Recorder {
  private readonly job: EntryJob;
  private readonly tools: (Noted<RegisteredTool> & { original: Partial<RegisteredTool> })[] = [];
  private readonly prompts: Noted<RegisteredPrompt>[] = [];
  private readonly conversions: Recorded[] = [];
  private readonly wired = new WeakSet<object>();
  private isReporting = false;

  /** What the generated `schemas` module exports. */
  readonly runtime: DropIns & { serverClass(Base: SdkClass): SdkClass; precompile(server: object): object };

  constructor(job: EntryJob) {
    this.job = job;
    const { wired } = this;
    this.runtime = {
      serverClass: Base =>
        new Proxy(Base, {
          construct(target, args, newTarget) {
            const server = Reflect.construct(target, args, newTarget) as SdkServer;
            wired.add(server);
            return server;
          },
        }),
      precompile: server => (wired.add(server), server),
      ...createDropIns((kind, convert, schema, options) => {
        const found = { kind: kind === 'elicit' ? 'elicitation' : 'conversion', frames: this.frames() } as const;
        const record = recordDirect(kind, convert, schema, options, labelOf(found));
        // A failure reaches the application, which either copes or ends the run.
        if (!record.failure) this.conversions.push({ ...found, schemas: [record] });
        return convert(schema, options);
      }),
    };
  }

  /** Called for each copy of McpServer as it loads. */
  watch({ prototype }: SdkClass): void {
    if (!hasExpectedMethods(prototype)) return;
    const methods = prototype as unknown as Record<string, (...args: unknown[]) => RegisteredTool>;
    const after = (method: string, note: (noted: Noted<RegisteredTool>, args: unknown[]) => void): void => {
      const original = methods[method]!;
      const frames = (): Location[] | undefined => (this.isReporting ? undefined : this.frames());
      methods[method] = function (this: SdkServer, ...args) {
        const item = original.apply(this, args);
        const from = frames();
        if (from) note({ server: this, name: String(args[0]), item, frames: from }, args);
        return item;
      };
    };
    after('_createRegisteredTool', (noted, args) => {
      const { inputSchema, outputSchema } = noted.item;
      if (inputSchema && inputSchema !== args[INPUT_ARGUMENT]) markWithoutMetadata(inputSchema);
      if (outputSchema && outputSchema !== args[OUTPUT_ARGUMENT]) markWithoutMetadata(outputSchema);
      this.tools.push({ ...noted, original: { inputSchema, outputSchema } });
    });
    after('_createRegisteredPrompt', noted => this.prompts.push(noted));
  }

  report(): Recorded[] {
    this.isReporting = true;
    const common = <Kind extends 'tool' | 'prompt'>(
      kind: Kind,
      { server, name, frames }: Noted<unknown>,
    ): Omit<Recorded, 'schemas'> => ({
      kind,
      name,
      frames,
      sdk: sdkOf(server).line,
      isOnWiredServer: this.wired.has(server),
    });
    const tools = this.tools.flatMap(noted => {
      const { server, item, original } = noted;
      const name =
        Object.keys(server._registeredTools).find(key => server._registeredTools[key] === item) ?? noted.name;
      const found = common('tool', { ...noted, name });
      const wasUpdated = item.inputSchema !== original.inputSchema || item.outputSchema !== original.outputSchema;
      const states = wasUpdated ? [item, Object.assign(Object.create(item) as RegisteredTool, original)] : [item];
      return states.map(state => ({ ...found, ...recordTool(sdkOf(server), name, state, labelOf(found)) }));
    });
    const prompts = this.prompts.flatMap(noted => {
      const found = common('prompt', noted);
      const recorded = recordPrompt(sdkOf(noted.server), noted.item, labelOf(found));
      return recorded ? [{ ...found, ...recorded }] : [];
    });
    return [...tools, ...prompts, ...this.conversions];
  }

  private frames(): Location[] {
    const limit = Error.stackTraceLimit;
    Error.stackTraceLimit = 30;
    const { stack = '' } = new Error();
    Error.stackTraceLimit = limit;
    return projectFrames(stack, this.job);
  }
}

export function projectFrames(stack: string, { root, linkedSources, overlay }: EntryJob): Location[] {
  return [...stack.matchAll(/^\s+at (?:async )?(?:[^(\n]*? \()?((?:file:|\/|\w:\\).*?):(\d+):(\d+)\)?$/gm)].flatMap(
    ([, name, line, column]) => {
      const file = name!.startsWith('file:') ? fileURLToPath(name!) : name!;
      const relative = relativePath(root, file);
      const isOwn =
        isInside(root, file) && !relative.includes('node_modules/') && path.dirname(file) !== overlay.outDir;
      return isOwn || linkedSources.includes(file)
        ? [{ file: relative, line: Number(line), column: Number(column) }]
        : [];
    },
  );
}

function labelOf(found: Pick<Recorded, 'kind' | 'name' | 'frames'>): Label {
  const [frame] = found.frames;
  return { text: describeRegistration(found), place: frame && placeOf(frame) };
}
