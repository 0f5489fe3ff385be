// Recognises the calls that hand a schema to the SDK, to a framework or to a converter.
import { type CallForm, keyed } from '../../adapters/adapter.js';
import { ADAPTERS, adaptersOf, isZodSpecifier, REPLACED } from '../../adapters/index.js';
import type { Framework, RegistrationKind, SdkLine } from '../../model/catalog.js';
import type { ConverterKind, SchemaArgument, ServerMethod, SiteCall } from '../../model/facts.js';
import type { HelperName } from '../../model/wiring.js';
import { initializerOf, type Program } from '../../program/program.js';
import {
  accessedName,
  calleeName,
  findProperty,
  isAccess,
  isFunction,
  isFunctionValue,
  keyText,
  spanOf,
  unwrap,
} from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isKnownLibrary } from '../../project/packages.js';

export interface ServerSite {
  kind: 'tool' | 'prompt';
  method: ServerMethod;
  call: ts.CallExpression;
  form: CallForm;
  /** The server. A framework's function that only defines a tool stands for it. */
  receiver: ts.Expression;
  framework?: Framework;
}

export interface ConverterSite {
  kind: Exclude<RegistrationKind, 'tool' | 'prompt'>;
  method: ConverterKind;
  call: ts.CallExpression;
  form?: CallForm;
  /** The converter function, or the schema whose method is called, without a `precompiled(…)` around it. */
  subject: ts.Expression;
  isWired: boolean;
}

export type Site = ServerSite | ConverterSite;

const FORM: CallForm = { kind: 'elicitation', arity: [1, 2], schemas: keyed(0, 'requestedSchema') };
const METHODS = new Map(
  ADAPTERS.flatMap(({ methods = {}, framework }) =>
    Object.entries(methods).map(([name, form]) => [name, { form, framework }] as const),
  ),
);

/** Text that any file with a site, a server or a generated import must contain. */
export const WORTH_PARSING = new RegExp(
  [
    /register(App)?(Tool|Prompt)|\.\s*(tool|prompt|addTools?)\b|toJSONSchema|ToJsonSchema|toJsonSchemaCompat/.source,
    /requestedSchema|paramsSchema|McpServer|FastMCP|inputRequired|precompile/.source,
    ...ADAPTERS.flatMap(({ packages }) => packages).filter(name => !isZodSpecifier(name)),
  ].join('|'),
);

export function isServerSite(site: Site): site is ServerSite {
  return site.kind === 'tool' || site.kind === 'prompt';
}

export function siteOf(program: Program, call: ts.CallExpression): Site | undefined {
  return librarySite(program, call) ?? zodMethodSite(program, call) ?? serverSite(program, call);
}

/** The argument of a call of the generated `precompile` or `precompiled`. */
export function wrappedBy(program: Program, node: ts.Node, name: HelperName): ts.Expression | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = program.packageOf(node.expression);
  return callee?.isWired && callee.path.at(-1) === name ? node.arguments[0] : undefined;
}

function fits({ arity: [least, most] }: CallForm, { arguments: given }: ts.CallExpression): boolean {
  return given.some(ts.isSpreadElement) || (least <= given.length && given.length <= most);
}

/** A call of one of a library's exports. */
function librarySite(program: Program, call: ts.CallExpression): Site | undefined {
  const callee = unwrap(call.expression);
  const wrapped = wrappedBy(program, callee, 'precompiled');
  const subject = wrapped ?? callee;
  const library = program.packageOf(subject);
  if (!library) return undefined;
  const path = `.${library.path.join('.')}`;
  for (const { functions = {}, framework } of adaptersOf(library.specifier)) {
    const form = Object.entries(functions).find(([name]) => path.endsWith(`.${name}`))?.[1];
    if (!form || !fits(form, call)) continue;
    const { kind, method } = form;
    if (kind === 'tool' || kind === 'prompt') {
      const receiver = form.takesServer ? call.arguments[0]! : subject;
      return { kind, method: method as ServerMethod, call, form, receiver, framework };
    }
    return { kind, method: method as ConverterKind, call, form, subject, isWired: library.isWired || !!wrapped };
  }
  return undefined;
}

function zodMethodSite(program: Program, call: ts.CallExpression): ConverterSite | undefined {
  const callee = unwrap(call.expression);
  if (!isAccess(callee) || accessedName(callee) !== 'toJSONSchema' || program.packageOf(callee)) return undefined;
  if (!mayBeZodMethod(program, call, callee)) return undefined;
  const schema = wrappedBy(program, unwrap(callee.expression), 'precompiled');
  const isWired = schema !== undefined;
  return { kind: 'conversion', method: 'schema.toJSONSchema', call, subject: schema ?? callee.expression, isWired };
}

/** `precompiled` passes through whatever is not a zod schema, so only forms that it would break are left out. */
function mayBeZodMethod(program: Program, call: ts.CallExpression, callee: ts.AccessExpression): boolean {
  const { kind } = callee.expression;
  if (kind === ts.SyntaxKind.SuperKeyword || kind === ts.SyntaxKind.ThisKeyword || ts.isOptionalChain(call))
    return false;
  return program.meaning(callee.expression)?.kind !== 'module' && call.arguments.length <= 1;
}

/** The method that a call runs, also through a variable that holds `server.method.bind(server)`. */
function methodOf(program: Program, call: ts.CallExpression): ts.AccessExpression | undefined {
  const callee = unwrap(call.expression);
  const declaration = program.declarationOf(callee);
  const initializer = declaration && initializerOf(declaration);
  const value = initializer && unwrap(initializer);
  const bind = value && ts.isCallExpression(value) && value.arguments.length === 1 ? value.expression : undefined;
  const method = bind && isAccess(bind) && accessedName(bind) === 'bind' ? unwrap(bind.expression) : callee;
  return isAccess(method) ? method : undefined;
}

function serverSite(program: Program, call: ts.CallExpression): Site | undefined {
  const first = call.arguments[0] && unwrap(call.arguments[0]);
  const callee = first && methodOf(program, call);
  if (!callee) return undefined;
  const method = accessedName(callee) as ServerMethod | 'elicitInput';
  const receiver = callee.expression;
  if (method === 'update') return updateSite(call, receiver, first);
  if (method === 'elicitInput')
    return { kind: 'elicitation', method, call, form: FORM, subject: callee, isWired: true };
  const { form, framework } = METHODS.get(method) ?? {};
  if (!form || !fits(form, call) || isForeignReceiver(program, receiver, method) || isForwardedByProxy(program, call))
    return undefined;
  if (framework ? !usesFramework(program, framework) : !mayBeSdkCall(call, receiver, method)) return undefined;
  return { kind: form.kind as ServerSite['kind'], method, call, form, receiver, framework };
}

/** A proxy around the server only passes on the calls that are made on it, and those are sites themselves. */
function isForwardedByProxy(program: Program, call: ts.CallExpression): boolean {
  const first = call.arguments[0]!;
  const name = program.declarationOf(ts.isSpreadElement(first) ? first.expression : first);
  const isProxy = (node: ts.Node): boolean => ts.isNewExpression(node) && node.expression.getText() === 'Proxy';
  return !!name && ts.isParameter(name) && ts.findAncestor(name, isProxy) !== undefined;
}

function mayBeSdkCall(call: ts.CallExpression, receiver: ts.Expression, method: ServerMethod): boolean {
  const [first, last] = [unwrap(call.arguments[0]!), unwrap(call.arguments.at(-1)!)];
  if (ts.isObjectLiteralExpression(first) || ts.isArrayLiteralExpression(first)) return false;
  if (method !== 'tool' && method !== 'prompt') return true;
  // Plenty of other things have a `tool` or `prompt` method.
  const { text } = call.getSourceFile();
  if (/server|mcp/i.test(receiver.getText()) || /McpServer|mcp-handler/.test(text)) return true;
  const hasSchema = call.arguments.length > 2 && /['"]zod\b/.test(text);
  return method === 'tool' ? hasSchema || isFunctionValue(last) : hasSchema && isFunctionValue(last);
}

const frameworksUsed = new WeakMap<Program, Set<Framework | undefined>>();

function usesFramework(program: Program, framework: Framework): boolean {
  if (!frameworksUsed.has(program)) {
    const { project } = program;
    // A stand-in has the name of its library.
    const names = project.graph.flatMap(file =>
      project.specifiers(file).map(specifier => {
        const target = project.resolve(specifier, file);
        return target.kind === 'generated' ? target.name : specifier;
      }),
    );
    frameworksUsed.set(program, new Set(names.flatMap(adaptersOf).map(adapter => adapter.framework)));
  }
  return frameworksUsed.get(program)!.has(framework);
}

function updateSite(call: ts.CallExpression, receiver: ts.Expression, updates: ts.Expression): ServerSite | undefined {
  if (!ts.isObjectLiteralExpression(updates) || !/McpServer|RegisteredTool/.test(call.getSourceFile().text))
    return undefined;
  const kind = findProperty(updates, 'argsSchema') ? 'prompt' : 'tool';
  const schemas = kind === 'prompt' ? keyed(0, 'argsSchema') : keyed(0, 'paramsSchema', 'outputSchema');
  const hasSchema = ['argsSchema', 'paramsSchema', 'outputSchema'].some(key => findProperty(updates, key));
  return hasSchema ? { kind, method: 'update', call, form: { kind, arity: [1, 1], schemas }, receiver } : undefined;
}

/** Whether the receiver is plainly not a server: a module, a global, or a class of the project with no base. */
function isForeignReceiver(program: Program, receiver: ts.Expression, method: string): boolean {
  const meaning = program.meaning(receiver);
  if (meaning?.kind === 'package')
    return !isKnownLibrary(meaning.specifier) && adaptersOf(meaning.specifier).length === 0;
  if (meaning?.kind === 'global') return !/server|mcp/i.test(meaning.name);
  if (meaning?.kind === 'module') return true;
  const built = meaning?.kind === 'declared' ? initializerOf(meaning.node) : unwrap(receiver);
  const constructed = built && ts.isNewExpression(built) ? program.declarationOf(built.expression) : undefined;
  const owner = receiver.kind === ts.SyntaxKind.ThisKeyword ? ts.findAncestor(receiver, ts.isClassLike) : constructed;
  if (!owner || !ts.isClassLike(owner)) return false;
  const hasBase = owner.heritageClauses?.some(clause => clause.token === ts.SyntaxKind.ExtendsKeyword);
  return !hasBase && owner.members.some(member => isFunction(member) && keyText(member.name) === method);
}

/** The SDK line that a specifier belongs to. */
export function lineOfSpecifier(specifier: string): SdkLine | undefined {
  if (specifier.startsWith('@modelcontextprotocol/sdk/')) return 'v1';
  return `${specifier}/`.startsWith(`${REPLACED.v2}/`) ? 'v2' : undefined;
}

export function describeCall(program: Program, site: Site): SiteCall {
  const location = program.locate(calleeName(site.call));
  return {
    id: `${location.file}:${location.line}:${location.column}`,
    kind: site.kind,
    method: site.method,
    location,
    file: program.fileOf(site.call),
    call: spanOf(site.call),
    receiver: isServerSite(site) ? spanOf(site.receiver) : undefined,
    schemas: schemaArguments(site),
  };
}

/** Where a site's schemas are among its arguments. A positional `tool()` call may give several candidates. */
function schemaArguments(site: Site): SchemaArgument[] {
  const { form, call } = site;
  if (!form) return [{ role: 'input', argument: spanOf((site as ConverterSite).subject) }];
  if (form.schemas === 'between')
    return call.arguments.slice(1, -1).map(node => ({ role: 'input', argument: spanOf(node) }));
  return form.schemas.flatMap(({ role, argument, key }) => {
    const node = call.arguments[argument];
    return node ? [{ role, argument: spanOf(node), key }] : [];
  });
}
