// Recognises the calls that hand a schema to the SDK or to a converter.
import { isHandlerFramework, isZodSpecifier, REPLACED, replacedBy } from '../../adapters/index.js';
import type { RegistrationKind, SdkLine } from '../../model/catalog.js';
import type { ConverterKind, ServerMethod, SiteCall } from '../../model/facts.js';
import type { HelperName } from '../../model/wiring.js';
import { initializerOf, type PackageMeaning, type Program } from '../../program/program.js';
import {
  accessedName,
  calleeName,
  findProperty,
  isAccess,
  isFunction,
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
  receiver: ts.Expression;
}

export interface ConverterSite {
  kind: Exclude<RegistrationKind, 'tool' | 'prompt'>;
  method: ConverterKind;
  call: ts.CallExpression;
  /** The converter function, or the schema whose method is called, without a `precompiled(…)` around it. */
  subject: ts.Expression;
  isWired: boolean;
}

export type Site = ServerSite | ConverterSite;

/** Text that any file with a site, a server or a generated import must contain. */
export const WORTH_PARSING =
  /register(Tool|Prompt)|\.\s*(tool|prompt)\b|toJSONSchema|ToJsonSchema|toJsonSchemaCompat|zod-to-json-schema|requestedSchema|paramsSchema|McpServer|inputRequired|@modelcontextprotocol\/|mcp-(handler|adapter)|precompile/;

export function isServerSite(site: Site): site is ServerSite {
  return site.kind === 'tool' || site.kind === 'prompt';
}

export function siteOf(program: Program, call: ts.CallExpression): Site | undefined {
  return converterSite(program, call) ?? serverSite(program, call);
}

/** The argument of a call of the generated `precompile` or `precompiled`. */
export function wrappedBy(program: Program, node: ts.Node, name: HelperName): ts.Expression | undefined {
  if (!ts.isCallExpression(node)) return undefined;
  const callee = program.packageOf(node.expression);
  return callee?.isWired && callee.path.at(-1) === name ? node.arguments[0] : undefined;
}

function converterSite(program: Program, call: ts.CallExpression): ConverterSite | undefined {
  const callee = unwrap(call.expression);
  const wrapped = wrappedBy(program, callee, 'precompiled');
  const subject = wrapped ?? callee;
  const library = program.packageOf(subject);
  const method = library && libraryConverter(library);
  if (library && method) {
    const kind = method === 'elicit' ? 'elicitation' : 'conversion';
    return { kind, method, call, subject, isWired: library.isWired || wrapped !== undefined };
  }
  if (
    library ||
    !isAccess(callee) ||
    accessedName(callee) !== 'toJSONSchema' ||
    !mayBeZodMethod(program, call, callee)
  ) {
    return undefined;
  }
  const schema = wrappedBy(program, unwrap(callee.expression), 'precompiled');
  const isWired = schema !== undefined;
  return { kind: 'conversion', method: 'schema.toJSONSchema', call, subject: schema ?? callee.expression, isWired };
}

function libraryConverter({ specifier, path }: PackageMeaning): ConverterKind | undefined {
  const name = path.at(-1);
  if (isZodSpecifier(specifier)) return name === 'toJSONSchema' ? name : undefined;
  switch (replacedBy(specifier)) {
    case 'zod-to-json-schema':
      return name === 'zodToJsonSchema' || name === 'default' ? 'zodToJsonSchema' : undefined;
    case 'json-schema-compat':
      return name === 'toJsonSchemaCompat' ? name : undefined;
    case 'v2':
      return path.join('.') === 'inputRequired.elicit' ? 'elicit' : undefined;
    default:
      return undefined;
  }
}

/** `precompiled` passes through whatever is not a zod schema, so only forms that it would break are left out. */
function mayBeZodMethod(program: Program, call: ts.CallExpression, callee: ts.AccessExpression): boolean {
  const { kind } = callee.expression;
  if (kind === ts.SyntaxKind.SuperKeyword || kind === ts.SyntaxKind.ThisKeyword || ts.isOptionalChain(call))
    return false;
  return program.meaning(callee.expression)?.kind !== 'module' && call.arguments.length <= 1;
}

function serverSite(program: Program, call: ts.CallExpression): ServerSite | undefined {
  const callee = unwrap(call.expression);
  if (!isAccess(callee)) return undefined;
  const method = accessedName(callee);
  const receiver = callee.expression;
  const [first] = call.arguments;
  if (!first) return undefined;
  if (method === 'update') return updateSite(call, receiver, unwrap(first));
  if (!isRegistering(method) || isForeignReceiver(program, receiver, method)) return undefined;
  const isSpread = call.arguments.some(ts.isSpreadElement);
  const isLegacy = method === 'tool' || method === 'prompt';
  if (!isSpread && (isLegacy ? call.arguments.length < 2 : call.arguments.length !== 3)) return undefined;
  if (ts.isObjectLiteralExpression(first) || ts.isArrayLiteralExpression(first)) return undefined;
  // Plenty of other things have a `tool` or `prompt` method.
  const isAboutMcp = /server|mcp/i.test(receiver.getText()) || /McpServer|mcp-handler/.test(call.getSourceFile().text);
  if (isLegacy && !isAboutMcp) return undefined;
  return { kind: /prompt/i.test(method) ? 'prompt' : 'tool', method, call, receiver };
}

function isRegistering(method: string | undefined): method is ServerMethod {
  return ['registerTool', 'registerToolTask', 'tool', 'registerPrompt', 'prompt'].includes(method ?? '');
}

function updateSite(call: ts.CallExpression, receiver: ts.Expression, updates: ts.Expression): ServerSite | undefined {
  if (!ts.isObjectLiteralExpression(updates) || !/McpServer|RegisteredTool/.test(call.getSourceFile().text))
    return undefined;
  if (findProperty(updates, 'argsSchema')) return { kind: 'prompt', method: 'update', call, receiver };
  const hasSchema = findProperty(updates, 'paramsSchema') ?? findProperty(updates, 'outputSchema');
  return hasSchema && { kind: 'tool', method: 'update', call, receiver };
}

/** Whether the receiver is plainly not an McpServer: a module, a global, or a class of the project with no base. */
function isForeignReceiver(program: Program, receiver: ts.Expression, method: string): boolean {
  const meaning = program.meaning(receiver);
  if (meaning?.kind === 'package') return !isKnownLibrary(meaning.specifier) && !isHandlerFramework(meaning.specifier);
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
    schemas: schemaArguments(site).map(({ role, node, key }) => ({ role, argument: spanOf(node), key })),
  };
}

interface SchemaNode {
  role: 'input' | 'output';
  node: ts.Expression;
  /** The property of `node` that holds the schema. Absent if `node` is the schema. */
  key?: string;
}

/** Where a site's schemas are among its arguments. A positional `tool()` call may give several candidates. */
function schemaArguments(site: Site): SchemaNode[] {
  const [first, second] = site.call.arguments;
  const keyed = (node: ts.Expression | undefined, inputKey: string): SchemaNode[] => {
    const output = site.kind === 'tool' && node ? [{ role: 'output' as const, node, key: 'outputSchema' }] : [];
    return node ? [{ role: 'input', node, key: inputKey }, ...output] : [];
  };
  switch (site.method) {
    case 'registerTool':
    case 'registerToolTask':
      return keyed(second, 'inputSchema');
    case 'registerPrompt':
      return keyed(second, 'argsSchema');
    case 'update':
      return keyed(first, site.kind === 'tool' ? 'paramsSchema' : 'argsSchema');
    case 'elicit':
      return keyed(first, 'requestedSchema');
    case 'tool':
    case 'prompt':
      return site.call.arguments.slice(1, -1).map(node => ({ role: 'input', node }));
    case 'schema.toJSONSchema':
      return [{ role: 'input', node: site.subject }];
    default:
      return first ? [{ role: 'input', node: first }] : [];
  }
}
