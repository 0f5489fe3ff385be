// What an adapter says about a library: how its sites are recognised, how they are evaluated, and how it is wired.
import type { RegistrationKind, SchemaRole, SdkLine } from '../model/catalog.js';
import type { Replaced, SiteSyntax } from '../model/facts.js';
import type { Evaluation, Found } from './evaluation.js';

export interface Adapter {
  /** Unique among the adapters. */
  name: string;
  packages: string[];
  /** Set where it is for one subpath of its package only. */
  subpath?: string;
  /** The module that `Evaluation.load` reads. Set where the library lists tools without the project's McpServer. */
  framework?: string;
  /** Set where the project writes each entry of a list itself, so that no library is needed to evaluate it. */
  isLowLevel?: boolean;
  forms?: Form[];
  standIn?: StandIn;
  /** The export whose instances are servers. What no code that builds one reaches is offered to no client. */
  serverClass?: string;
  /** An export that builds a server and hands it to a callback. */
  handlerFactory?: string;
  /** The members of a server by which code can add tools that no form shows. */
  addsTools?: [holder: string, method: string];
}

/** One way of handing something to a library. Numbers are positions among the arguments. */
export interface Form {
  syntax: SiteSyntax;
  /** The name of the method, or the path of the export that is called or constructed, such as `inputRequired.elicit`. */
  name: string;
  /** What later phases call it, if not by its name. */
  method?: string;
  kind: RegistrationKind;
  /** Set where only one line of the SDK has it. */
  line?: SdkLine;
  /** The least and the most arguments that it takes. */
  arity?: [number, number];
  /** What its first argument must be: one of these strings, or a library's export of one of these names. */
  selectors?: string[];
  /** Its first argument must be an object literal with one of these keys. */
  keys?: string[];
  /** Set where other things have a method of this name too, so that the receiver must look like a server. */
  isCommonName?: boolean;
  /** Set where the server is the first argument. Positions count from the next. */
  takesServer?: boolean;
  /** The argument that answers requests, which is never evaluated. -1 is the last. */
  handler?: number;
  /** For an `option`: where it is given, with dots between keys. Its value is then the site's only argument. */
  option?: { argument: number; key: string };
  /** For `exports`: the files that count. The module's exports and its path from that folder are the site's arguments. */
  folder?: Folder;
  /** Set where one site holds many definitions. Each in turn is then its only argument. */
  each?: Collection;
  /** The members of a definition by which it can be found, where its way to the site cannot be followed. */
  definitionKeys?: string[];
  /** `between`: any argument between the name and the handler may be the input shape. */
  schemas?: SchemaPosition[] | 'between';
  /** Set where the library is known to neither edit the schemas nor hand them on, so that they may be shared. */
  onlyReads?: boolean;
  /** Runs in the child process. Undefined where the site turns out to register nothing. */
  evaluate(run: Evaluation): Found | undefined | Promise<Found | undefined>;
}

export interface SchemaPosition {
  role: SchemaRole;
  argument: number;
  key?: string;
}

export type Collection =
  | { of: 'elements' }
  /** Each is `[key, value]`. */
  | { of: 'entries' }
  /** The elements of the array that the last argument, a function, returns: as it is, or under `key`. */
  | { of: 'results'; key?: string };

/** Each file in it that has a default export is a site. */
export interface Folder {
  /** The framework's config file, without its extension. A project has the folder if it has that, or imports the library. */
  configFile?: string;
  /** Tested on each source's path from the folder, with forward slashes. */
  files: RegExp;
  /** The exports that are evaluated. */
  exports: string[];
  /** Gets the literal parts of what that file exports. Undefined where it turns the folder off. */
  path(config: unknown): string | undefined;
}

/** A module of the library that the generated folder passes on, with some exports replaced. */
export interface StandIn {
  id: Replaced;
  specifier: string;
  replacements: Replacement[];
  offersPrecompile?: boolean;
  /** The first version of the library that it works with. */
  since?: string;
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

export function keyed(argument: number, input: string, output?: string): SchemaPosition[] {
  return [
    { role: 'input', argument, key: input },
    ...(output ? [{ role: 'output' as const, argument, key: output }] : []),
  ];
}

/** A function that turns the schema in its first argument into JSON. */
export function converterCall(name: string, method = name): Form {
  return {
    syntax: 'function',
    name,
    method,
    kind: 'conversion',
    schemas: [{ role: 'input', argument: 0 }],
    onlyReads: true,
    evaluate: run => run.conversion(),
  };
}

/** The `instructions` among the options of a server. */
export function instructionsOption(name: string, argument: number): Form {
  return {
    syntax: 'option',
    name,
    kind: 'instructions',
    option: { argument, key: 'instructions' },
    evaluate(run) {
      const instructions = run.argument(0);
      return typeof instructions === 'string' && instructions ? { schemas: [], offered: { instructions } } : undefined;
    },
  };
}
