// Learns what the SDK's `_createRegisteredTool` does, by calling it on a receiver that is no server.
import type { JsonObject } from '../json.js';
import { type CreateTool, INPUT_ARGUMENT, OUTPUT_ARGUMENT, registrar, type SdkServer } from './members.js';

export interface ToolLayout {
  /** For each field that the SDK stores just as it is given, the position of its argument. */
  positions: Map<string, number>;
  /** Whether it converts the schemas at once, as 2.0.0 does. */
  converts: boolean;
}

const layouts = new WeakMap<CreateTool, ToolLayout | undefined>();

/** Undefined if it uses more of its server than is known here, since it may then do more than make a tool. */
export function layoutOf(create: CreateTool): ToolLayout | undefined {
  if (!layouts.has(create)) layouts.set(create, probe(create));
  return layouts.get(create);
}

function probe(create: CreateTool): ToolLayout | undefined {
  let [converts, isUnknown] = [false, false];
  const receiver = new Proxy(registrar(), {
    get(known, key) {
      isUnknown ||= typeof key === 'symbol' ? key.description !== 'sdkLogger' : !(key in known);
      return known[key as string];
    },
    set: () => (isUnknown = true),
  }) as unknown as SdkServer;
  const schema = (): JsonObject => ({
    _def: {},
    get '~standard'() {
      converts = true;
      return { jsonSchema: { input: () => ({}), output: () => ({}) } };
    },
  });
  const args = Array.from({ length: create.length }, (_, position): unknown =>
    position === 0 ? 'tool' : position === INPUT_ARGUMENT || position === OUTPUT_ARGUMENT ? schema() : {},
  );
  try {
    const full = create.apply(receiver, args);
    // A field with a default is more than its argument.
    const empty = create.call(receiver, 'tool');
    const positions = new Map<string, number>();
    for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(full)))
      if (args.includes(value) && empty[key] === undefined) positions.set(key, args.indexOf(value));
    return isUnknown || full.enabled !== true ? undefined : { positions, converts };
  } catch {
    return undefined;
  }
}
