// The places at which a project answers `tools/list` itself.
import { TOOL_LIST } from '../../adapters/low-level.js';
import { SDK_SCHEMA_USES } from '../../adapters/schema-uses.js';
import type { Analysis } from '../../program/analysis.js';
import type { Program } from '../../program/program.js';
import {
  accessedName,
  hasNode,
  isAccess,
  isFunction,
  keyText,
  literalText,
  rewrap,
  unwrap,
  walkValues,
} from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import type { Scan } from './scan.js';

/** Also where the handler is put straight into the SDK's map. */
export function listHandlers(program: Program): ts.CallExpression[] {
  const { project } = program;
  const calls: ts.CallExpression[] = [];
  for (const file of project.sources.filter(source => TOOL_LIST.some(word => project.read(source).includes(word)))) {
    walkValues(program.source(file), node => {
      if (!ts.isCallExpression(node) || !/^(set|setRequestHandler)$/.test(accessedName(unwrap(node.expression)) ?? ''))
        return;
      const [key] = node.arguments;
      if (key && TOOL_LIST.includes(literalText(key) ?? program.packageOf(key)?.path.at(-1) ?? '')) calls.push(node);
    });
  }
  return calls;
}

/** Whether the code names the member through which the SDK's own handlers can be reached. */
function reachesHandlers(program: Program, file: string): boolean {
  const { handlers } = SDK_SCHEMA_USES;
  return (
    program.project.read(file).includes(handlers) && hasNode(program.source(file), node => keyText(node) === handlers)
  );
}

/**
 * Whether every server of SDK v1 gets a list handler of the project's own, and nothing keeps hold of the SDK's. That
 * line converts a tool's schema for its list alone. A wrong yes would cost conversions, so any doubt is a no.
 */
export function replacesEveryV1List({ program }: Analysis, { uses, handlerCalls, precompileCalls }: Scan): boolean {
  const { project } = program;
  const classes = uses.filter(({ serverLine }) => serverLine === 'v1');
  if (classes.length === 0 || handlerCalls.length + precompileCalls.length > 0) return false;
  const handlers = listHandlers(program);
  return (
    classes.every(({ node }) => handlers.some(call => alwaysFollows(program, call, rewrap(node).parent))) &&
    !project.sources.some(file => reachesHandlers(program, file))
  );
}

/** Whether `server.server.setRequestHandler(…);` is sure to run after `const server = new McpServer(…);`. */
function alwaysFollows(program: Program, call: ts.CallExpression, built: ts.Node): boolean {
  const method = unwrap(call.expression);
  const lowLevel = isAccess(method) ? unwrap(method.expression) : method;
  if (!ts.isNewExpression(built) || !isAccess(lowLevel) || accessedName(lowLevel) !== 'server') return false;
  const declaration = rewrap(built).parent;
  if (!ts.isVariableDeclaration(declaration) || program.declarationOf(lowLevel.expression) !== declaration)
    return false;
  const block = declaration.parent.parent.parent;
  if (!ts.isExpressionStatement(call.parent) || call.parent.parent !== block) return false;
  let mayLeave = false;
  walkValues(block, node => {
    mayLeave ||= ts.isReturnStatement(node) && node.pos > declaration.pos && node.pos < call.pos;
    return !isFunction(node);
  });
  return !mayLeave;
}
