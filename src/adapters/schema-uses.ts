// What the SDKs do with the schemas that they are given. program/libraries.ts explains each member.
import { packageName, SDK_PACKAGES } from './index.js';

const BUILDERS = {
  // It defines a property on the schema, and returns the same schema.
  completable: { uses: ['edits', 'calls'], gives: 'existing' },
  fromJsonSchema: { uses: ['keeps-container', 'keeps'], gives: 'new', takesAnything: true, listsArgument: true },
} as const;

type Builder = (typeof BUILDERS)[keyof typeof BUILDERS];

/** The private members in which a server keeps what is registered. */
export const STORES: Record<string, string> = { tool: '_registeredTools', prompt: '_registeredPrompts' };

export const SDK_SCHEMA_USES = {
  methods: new Set(['registerTool', 'registerToolTask', 'tool', 'registerPrompt', 'prompt']),
  schemaKeys: new Set(['inputSchema', 'outputSchema', 'argsSchema', 'paramsSchema']),
  stores: new Set(Object.values(STORES)),
  /** The member through which code can reach the SDK's own request handlers. */
  handlers: '_requestHandlers',
  builderOf(specifier: string, path: string[]): Builder | undefined {
    const name = path.at(-1);
    const isSdk = Object.values(SDK_PACKAGES).includes(packageName(specifier));
    return isSdk && (name === 'completable' || name === 'fromJsonSchema') ? BUILDERS[name] : undefined;
  },
};
