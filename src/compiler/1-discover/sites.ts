// Recognises the places that hand something to the SDK, to a framework or to a converter, by the adapters' forms.
import type { Adapter, Form } from '../../adapters/adapter.js';
import { ADAPTERS, adaptersOf, FORMS, isZodSpecifier, type KnownForm, STAND_INS } from '../../adapters/index.js';
import { SCHEMA_METHOD } from '../../adapters/zod.js';
import type { RegistrationKind } from '../../model/catalog.js';
import type { HelperName } from '../../model/wiring.js';
import { cached } from '../../program/cached.js';
import { initializerOf, type PackageMeaning, type Program } from '../../program/program.js';
import {
  accessedName,
  findProperty,
  isAccess,
  isFunction,
  keyText,
  literalText,
  propertyValue,
  rewrap,
  unwrap,
} from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { namesOfBundledSchema } from './bundled.js';
import { exportCalledBy, isForeignReceiver, isNamedLikeServer, libraryOf } from './receivers.js';

interface AnySite extends KnownForm {
  method: string;
  /** A call, a decorator's call, a `new`, or a file. */
  node: ts.CallExpression | ts.NewExpression | ts.SourceFile;
  /** The arguments that the form's positions refer to. */
  args: readonly ts.Expression[];
}

export interface ServerSite extends AnySite {
  kind: Exclude<RegistrationKind, ConverterSite['kind']>;
  /** The server. A framework's function that only defines a tool stands for it, and a file or a decorator has none. */
  receiver?: ts.Expression;
}

export interface ConverterSite extends AnySite {
  kind: 'elicitation' | 'conversion';
  node: ts.CallExpression;
  /** The converter function, or the schema whose method is called, without a `precompiled(…)` around it. */
  subject: ts.Expression;
  isWired: boolean;
}

export type Site = ServerSite | ConverterSite;

const lastName = (path: string): string => path.split('.').at(-1)!;
/** A framework's method comes before the SDK's of that name, since it is only taken in a project that uses it. */
const METHODS = new Map<string | undefined, KnownForm[]>();
for (const known of FORMS.filter(({ form }) => form.syntax === 'method'))
  cached(METHODS, known.form.name, () => [])[known.adapter.framework ? 'unshift' : 'push'](known);

/** A file that has none of these words names no library's export, and calls none of its methods. */
export const WORTH_PARSING = new RegExp(
  [
    ...FORMS.flatMap(({ adapter, form: { name, keys, syntax } }) => {
      if (syntax === 'method') return keys ?? `[.'"\`]\\s*${name}\\b`;
      return adapter.framework || name === 'default' ? [] : `\\b${lastName(name)}\\b`;
    }),
    ...Object.values(STAND_INS).flatMap(({ replacements }) => replacements.map(({ name }) => name)),
    ...ADAPTERS.flatMap(({ packages }) => packages).filter(name => !isZodSpecifier(name)),
    'precompile',
  ].join('|'),
);

export function isServerSite(site: Site): site is ServerSite {
  return site.kind !== 'elicitation' && site.kind !== 'conversion';
}

/** The site that a call of a function, a method or a decorator is. */
export function siteOf(program: Program, call: ts.CallExpression): Site | undefined {
  return librarySite(program, call) ?? methodSite(program, call);
}

/** The sites among the options with which a server is built. */
export function optionSites(program: Program, node: ts.CallExpression | ts.NewExpression): ServerSite[] {
  const args = node.arguments ?? [];
  const library = args.length > 0 ? exportCalledBy(program, node) : undefined;
  return (library ? formsOfExport(library) : [])
    .filter(({ form: { option } }) => option && mayHaveKey(args[option.argument], option.key.split('.')))
    .map(known => serverSite(known, node, args, ts.isNewExpression(node) ? node : undefined));
}

export function serverSite(
  known: KnownForm,
  node: Site['node'],
  args: Site['args'],
  receiver?: ts.Expression,
): ServerSite {
  const { kind, name, method = name } = known.form;
  return { ...known, kind: kind as ServerSite['kind'], method, node, args, receiver };
}

function converterSite(known: KnownForm, node: ts.CallExpression, subject: ts.Expression, isWired: boolean): Site {
  const { kind, name, method = name } = known.form;
  return { ...known, kind: kind as ConverterSite['kind'], method, node, args: node.arguments, subject, isWired };
}

/** The argument of a call of the generated `precompile` or `precompiled`. */
export function wrappedBy(program: Program, node: ts.Node, name: HelperName): ts.Expression | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = program.packageOf(node.expression);
  return callee?.isWired && callee.path.at(-1) === name ? node.arguments[0] : undefined;
}

function mayHaveKey(options: ts.Expression | undefined, [key, ...rest]: string[]): boolean {
  const node = options && unwrap(options);
  if (!node || !ts.isObjectLiteralExpression(node)) return node !== undefined;
  if (key === undefined) return node.properties.length > 0;
  return node.properties.some(property => {
    const [name, value] = [keyText(property.name), propertyValue(property)];
    return name === undefined || (name === key && (!value || mayHaveKey(value, rest)));
  });
}

function fits({ arity: [least, most] = [0, Infinity] }: Form, args: readonly ts.Expression[]): boolean {
  return args.some(ts.isSpreadElement) || (least <= args.length && args.length <= most);
}

function formsOfExport({ specifier, path }: PackageMeaning): KnownForm[] {
  const adapters = adaptersOf(specifier);
  const dotted = `.${path.join('.')}`;
  return FORMS.filter(({ adapter, form }) => adapters.includes(adapter) && dotted.endsWith(`.${form.name}`));
}

/** A call of one of a library's exports. */
function librarySite(program: Program, call: ts.CallExpression): Site | undefined {
  const callee = unwrap(call.expression);
  const wrapped = wrappedBy(program, callee, 'precompiled');
  const subject = wrapped ?? callee;
  const library = program.packageOf(subject);
  if (!library) return undefined;
  for (const known of formsOfExport(library)) {
    const { syntax, kind, takesServer } = known.form;
    const args = call.arguments.slice(takesServer ? 1 : 0);
    if ((syntax !== 'function' && syntax !== 'decorator') || !fits(known.form, args)) continue;
    if (kind === 'conversion' || kind === 'elicitation')
      return converterSite(known, call, subject, library.isWired || !!wrapped);
    return serverSite(
      known,
      call,
      args,
      syntax === 'decorator' ? undefined : takesServer ? call.arguments[0] : subject,
    );
  }
  return undefined;
}

interface MethodCall {
  callee: ts.AccessExpression;
  receiver: ts.Expression;
  args: readonly ts.Expression[];
}

/** The method that a call runs, also through `method.call(server, …)` or a variable that holds `method.bind(server)`. */
function methodOf(program: Program, call: ts.CallExpression): MethodCall | undefined {
  const through = (node: ts.Node | undefined, name: string): MethodCall | undefined => {
    if (!node || !ts.isCallExpression(node) || !node.arguments[0]) return undefined;
    const outer = unwrap(node.expression);
    const callee = isAccess(outer) && accessedName(outer) === name && unwrap(outer.expression);
    return callee && isAccess(callee)
      ? { callee, receiver: node.arguments[0], args: node.arguments.slice(1) }
      : undefined;
  };
  const callee = unwrap(call.expression);
  const declaration = program.declarationOf(callee);
  const initializer = declaration && initializerOf(declaration);
  const bound = through(initializer && unwrap(initializer), 'bind');
  if (bound?.args.length === 0) return { ...bound, args: call.arguments };
  return (
    through(call, 'call') ??
    (isAccess(callee) ? { callee, receiver: callee.expression, args: call.arguments } : undefined)
  );
}

function methodSite(program: Program, call: ts.CallExpression): Site | undefined {
  const method = methodOf(program, call);
  const candidates = method && METHODS.get(accessedName(method.callee));
  if (!candidates) return undefined;
  const { callee, receiver, args } = method;
  for (const known of candidates.filter(({ form }) => fits(form, args))) {
    if (known.form === SCHEMA_METHOD) return schemaMethodSite(program, known, call);
    if (args.length === 0) continue;
    if (known.form.kind === 'elicitation') return converterSite(known, call, callee, true);
    if (hasForm(program, known, method)) return serverSite(known, call, args, receiver);
  }
  return undefined;
}

/** `precompiled` passes through whatever is not a zod schema, so only forms that it would break are left out. */
function schemaMethodSite(program: Program, known: KnownForm, call: ts.CallExpression): Site | undefined {
  const callee = unwrap(call.expression);
  if (!isAccess(callee) || accessedName(callee) !== known.form.name || program.packageOf(callee)) return undefined;
  const { kind } = callee.expression;
  if (kind === ts.SyntaxKind.SuperKeyword || kind === ts.SyntaxKind.ThisKeyword || ts.isOptionalChain(call))
    return undefined;
  if (program.meaning(callee.expression)?.kind === 'module') return undefined;
  const schema = wrappedBy(program, unwrap(callee.expression), 'precompiled');
  return converterSite(known, call, schema ?? callee.expression, schema !== undefined);
}

function hasForm(program: Program, { adapter, form }: KnownForm, { receiver, args }: MethodCall): boolean {
  const first = unwrap(args[0]!);
  const { selectors, keys, name } = form;
  if (selectors) {
    const name = literalText(first) ?? program.packageOf(first)?.path.at(-1);
    return (name === undefined ? namesOfBundledSchema(program, first) : [name]).some(one => selectors.includes(one));
  }
  if (keys && !(ts.isObjectLiteralExpression(first) && keys.some(key => findProperty(first, key)))) return false;
  if (isForeignReceiver(program, receiver, name) || isForwardedByProxy(program, first)) return false;
  const library = libraryOf(program, receiver);
  const owners = library ? adaptersOf(library.specifier) : [];
  if (adapter.framework) {
    if (owners.length > 0) return owners.includes(adapter);
    if (!usedAdapters(program).has(adapter) || literalText(first) !== undefined) return false;
  } else if (!keys && (ts.isObjectLiteralExpression(first) || ts.isArrayLiteralExpression(first))) return false;
  if (!form.isCommonName || owners.includes(adapter)) return true;
  return keys ? isRegistered(program, receiver) : isNamedLikeServer(receiver) || endsWithHandler(program, form, args);
}

/** Whether the receiver is what a site returned. */
function isRegistered(program: Program, receiver: ts.Expression): boolean {
  const declaration = program.declarationOf(receiver);
  const value = unwrap((declaration && initializerOf(declaration)) ?? receiver);
  return ts.isCallExpression(value) && siteOf(program, value)?.kind === 'tool';
}

/** Other things seldom have a `tool` method. They do have `prompt(question, callback)`, so that needs more. */
function endsWithHandler(program: Program, { kind }: Form, args: readonly ts.Expression[]): boolean {
  const last = unwrap(args.at(-1)!);
  const declaration = program.declarationOf(last);
  const isHandler = isFunction((declaration && (initializerOf(declaration) ?? declaration)) ?? last);
  if (declaration && comesFromRequest(program, declaration)) return false;
  const { project } = program;
  const importsLibrary = project.specifiers(program.fileOf(last)).some(specifier => adaptersOf(specifier).length > 0);
  const mayHaveSchema = args.length > 2 && importsLibrary;
  return kind === 'tool' ? isHandler || mayHaveSchema : isHandler && mayHaveSchema;
}

/** Whether it is a parameter of a site's handler, as in `(args, extra) => definition.tool(client, args, extra)`. */
function comesFromRequest(program: Program, declaration: ts.Node): boolean {
  const handler = ts.isParameter(declaration) ? rewrap(declaration.parent) : undefined;
  const call = handler?.parent;
  return !!call && ts.isCallExpression(call) && call.arguments.at(-1) === handler && !!siteOf(program, call);
}

/** A proxy around the server only passes on the calls that are made on it, and those are sites themselves. */
function isForwardedByProxy(program: Program, first: ts.Expression): boolean {
  const name = program.declarationOf(ts.isSpreadElement(first) ? first.expression : first);
  const isProxy = (node: ts.Node): boolean => {
    const built = ts.isNewExpression(node) ? program.meaning(node.expression) : undefined;
    return built?.kind === 'global' && built.name === 'Proxy';
  };
  return !!name && ts.isParameter(name) && ts.findAncestor(name, isProxy) !== undefined;
}

const adaptersUsed = new WeakMap<object, Set<Adapter>>();

export function usedAdapters({ project }: Program): Set<Adapter> {
  return cached(adaptersUsed, project, () => {
    const specifiers = project.graph.flatMap(file =>
      project.specifiers(file).map(specifier => {
        const target = project.resolve(specifier, file);
        return target.kind === 'generated' ? (STAND_INS[target.name]?.specifier ?? '') : specifier;
      }),
    );
    return new Set(specifiers.flatMap(adaptersOf));
  });
}
