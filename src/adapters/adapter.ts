// What an adapter can say about a library. Each file beside this one holds all that is known about one of them.
import type { Framework, RegistrationKind, SchemaRole } from '../model/catalog.js';
import type { ConverterKind, Replaced, ServerMethod } from '../model/facts.js';

export interface Adapter {
  packages: string[];
  /** Set where the library lists the tools itself, and not through the project's McpServer. */
  framework?: Framework;
  standIn?: StandIn;
  /** Methods of its server that take schemas. */
  methods?: Partial<Record<ServerMethod, CallForm>>;
  /** Exports that take schemas, by their path, such as `inputRequired.elicit`. */
  functions?: Record<string, CallForm & { method: ServerMethod | ConverterKind }>;
  /** An export that builds a server and hands it to a callback. */
  handlerFactory?: string;
}

/** A module of the library that the generated folder passes on, with some exports replaced. */
export interface StandIn {
  id: Replaced;
  specifier: string;
  replacements: Replacement[];
  offersPrecompile?: boolean;
}

export interface Replacement {
  name: string;
  /** The paths by which a project uses the export to convert. */
  uses: string[];
  /** The code that wraps the library's own export. */
  wrap: (original: string) => string;
  isServerClass?: boolean;
  typeParameters?: { declared: string; used: string };
  isAlsoDefault?: boolean;
  isForElicitation?: boolean;
}

/** Where a call has its parts. Numbers are positions among its arguments. */
export interface CallForm {
  kind: RegistrationKind;
  /** The least and the most arguments that it takes. */
  arity: [number, number];
  /** Set where the server is an argument, and the registration's own arguments follow it. */
  takesServer?: boolean;
  /** `between`: any argument between the name and the handler may be the input shape. */
  schemas: { role: SchemaRole; argument: number; key?: string }[] | 'between';
}

export function keyed(argument: number, input: string, output?: string): CallForm['schemas'] {
  return [
    { role: 'input', argument, key: input },
    ...(output ? [{ role: 'output' as const, argument, key: output }] : []),
  ];
}

export const CONVERTER_CALL: CallForm = {
  kind: 'conversion',
  arity: [0, Infinity],
  schemas: [{ role: 'input', argument: 0 }],
};
