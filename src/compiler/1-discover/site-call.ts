// A site as plain data: where it is, and where its schemas are.
import type { SchemaArgument, SiteCall } from '../../model/facts.js';
import type { Program } from '../../program/program.js';
import { calleeName, findProperty, spanOf, unwrap } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isServerSite, type Site } from './sites.js';

export function describeCall(program: Program, site: Site): SiteCall {
  const { node, form, args } = site;
  const location = program.locate(anchorOf(site));
  const receiver = isServerSite(site) ? site.receiver : undefined;
  return {
    id: `${location.file}:${location.line}:${location.column}${form.option ? `#${form.option.key}` : ''}`,
    kind: site.kind,
    form: site.id,
    syntax: form.syntax,
    method: site.method,
    location,
    file: program.fileOf(node),
    call: spanOf(node),
    ...(ts.isCallExpression(node) && node.arguments.length > args.length && { isServerFirst: true }),
    // That of a bound method may be in another file.
    receiver: receiver?.getSourceFile() === node.getSourceFile() ? spanOf(receiver) : undefined,
    schemas: schemaArguments(program, site),
  };
}

/** The value of an `option` site, where the call itself spells it out and nothing after it can replace it. */
export function optionValue({ form: { option }, args }: Site): ts.Expression | undefined {
  let value = option && args[option.argument];
  for (const key of option?.key.split('.') ?? []) {
    const options = value && unwrap(value);
    if (!options || !ts.isObjectLiteralExpression(options)) return undefined;
    const member = findProperty(options, key);
    if (!member || options.properties.some(other => ts.isSpreadAssignment(other) && other.pos > member.pos))
      return undefined;
    value = member;
  }
  return value;
}

function anchorOf(site: Site): ts.Node {
  const { node, form } = site;
  if (form.option) return optionValue(site)?.parent ?? node;
  if (!ts.isSourceFile(node)) return calleeName(node as ts.CallExpression);
  return node.statements.find(statement => !ts.isImportDeclaration(statement)) ?? node;
}

/** A positional `tool()` call may give several candidates. */
function schemaArguments(program: Program, site: Site): SchemaArgument[] {
  const { form, args, node } = site;
  if (!form.schemas) return isServerSite(site) ? [] : [{ role: 'input', argument: spanOf(site.subject) }];
  if (form.schemas === 'between') return args.slice(1, -1).map(given => ({ role: 'input', argument: spanOf(given) }));
  return form.schemas.flatMap(({ role, argument, key }) => {
    if (!ts.isSourceFile(node)) return args[argument] ? [{ role, argument: spanOf(args[argument]), key }] : [];
    const exported = program.exported(program.fileOf(node), key!);
    const declaration = exported?.kind === 'declared' && exported.node.getSourceFile() === node && exported.node;
    const value = declaration && ts.isVariableDeclaration(declaration) && declaration.initializer;
    return value ? [{ role, argument: spanOf(value) }] : [];
  });
}
