// Asks the project's own SDK whether a tool's entry or an elicitation form is valid. Its clients parse with the same schemas.
import { createRequire } from 'node:module';
import path from 'node:path';
import type { ListedTool, Registration, SdkLine } from '../../../model/catalog.js';
import { cached } from '../../../program/cached.js';
import { isPlainTool } from '../plainly-valid.js';
import type { Refusal } from './types.js';

interface Issue {
  message: string;
  path?: (PropertyKey | { key: PropertyKey })[];
}

interface StandardSchema {
  '~standard': { validate(value: unknown): { issues?: Issue[] } };
}

type Schemas = Partial<Record<'Tool' | 'ElicitRequestFormParams', StandardSchema>>;

const LOADERS: Record<SdkLine, (load: NodeJS.Require) => Schemas> = {
  v1(load) {
    const types = load('@modelcontextprotocol/sdk/types.js') as Record<string, StandardSchema>;
    return { Tool: types.ToolSchema, ElicitRequestFormParams: types.ElicitRequestFormParamsSchema };
  },
  v2: load => (load('@modelcontextprotocol/server') as { specTypeSchemas: Schemas }).specTypeSchemas,
};

type TemplateClass = new (template: string) => {
  variableNames: string[];
  expand(values: object): string;
  match(uri: string): object | null;
};

const TEMPLATE_MODULES = { v1: '@modelcontextprotocol/sdk/shared/uriTemplate.js', v2: '@modelcontextprotocol/server' };
/** A query, as in `{?a,b}`, or a name with a question mark, as in `{a?}`. */
const OPTIONAL_PART = /\{[?&][^{}]*\}|\{[^{}]*\?\}/g;

/** For a list with no code behind it, which the schema of our own copy of the client judges. */
export function refusalsBy(schema: StandardSchema, listing: ListedTool): Refusal[] {
  return isPlainTool(listing) ? [] : validate(schema, listing);
}

export class SdkSchemas {
  private readonly root: string;
  private readonly loaded = new Map<string, Schemas | undefined>();

  constructor(root: string) {
    this.root = root;
  }

  /** `from` is a file that can load the SDK. */
  refusals({ listing, inspection }: Registration, line: SdkLine, from = path.join(this.root, 'index.js')): Refusal[] {
    if (listing) return isPlainTool(listing) ? [] : validate(this.schemas(line, from)?.Tool, listing);
    if (inspection?.form === undefined) return [];
    const request = { message: '', requestedSchema: inspection.form };
    const refusals = validate(this.schemas(line, from)?.ElicitRequestFormParams, request);
    return refusals.map(refusal => ({ ...refusal, path: refusal.path.slice(1) }));
  }

  /** Asks the SDK's own class whether a template matches a URI that leaves out what looks optional. */
  unmatchedUri({ offered, sdk }: Registration, from = path.join(this.root, 'index.js')): string | undefined {
    const template = offered?.uriTemplate;
    if (!sdk || typeof template !== 'string' || !template.match(OPTIONAL_PART)) return undefined;
    try {
      const { UriTemplate } = createRequire(from)(TEMPLATE_MODULES[sdk]) as { UriTemplate: TemplateClass };
      const rest = new UriTemplate(template.replace(OPTIONAL_PART, ''));
      const uri = rest.expand(Object.fromEntries(rest.variableNames.map(name => [name, name])));
      return new UriTemplate(template).match(uri) ? undefined : uri;
    } catch {
      // Without the SDK's word, nothing is claimed.
      return undefined;
    }
  }

  private schemas(line: SdkLine, from: string): Schemas | undefined {
    return cached(this.loaded, `${line} ${from}`, () => {
      try {
        return LOADERS[line](createRequire(from));
      } catch {
        // A server that speaks the protocol by itself has no SDK to ask.
        return undefined;
      }
    });
  }
}

function validate(schema: StandardSchema | undefined, value: unknown): Refusal[] {
  const issues = schema?.['~standard']?.validate(value).issues ?? [];
  return issues.map(({ message, path: keys = [] }) => ({
    message,
    path: keys.map(key => String(typeof key === 'object' ? key.key : key)),
  }));
}
