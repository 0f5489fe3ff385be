// Finds the schemas that the plugin may leave unbuilt: closed, unchanged by anyone, and passed straight to the SDK.
import type { SchemaArgument, SiteCall } from '../../model/facts.js';
import type { Deferrable, LazyConstant } from '../../model/plan.js';
import type { Analysis } from '../../program/analysis.js';
import { prove } from '../../program/closedness.js';
import { hazardsOf } from '../../program/flow.js';
import { isModuleLevel, lookUp } from '../../program/scopes.js';
import { findProperty, isReference, keyText, literalText, spanOf, unwrap, walkValues } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { isSchemaLike } from '../../program/values.js';
import { isIgnored } from './directives.js';

export function findDeferrables(analysis: Analysis, sites: SiteCall[]): Deferrable[] {
  const constants = new Map<ts.Node, LazyConstant>();
  return sites.flatMap(site => {
    if (site.method !== 'registerTool' && site.method !== 'tool') return [];
    const call = analysis.program.expressionAt(site.file, site.call) as ts.CallExpression;
    const receiver = analysis.program.expressionAt(site.file, site.receiver!).getText();
    // The receiver is read a second time, so it must be a plain name.
    if (!/^[\w$]+(\.#?[\w$]+)*$/.test(receiver) || isIgnored(call) || call.arguments.some(ts.isSpreadElement))
      return [];
    return site.schemas.flatMap(argument => {
      const found = deferrable(analysis, site, argument, constants);
      return found ? [{ ...found, site: site.id, receiver }] : [];
    });
  });
}

function schemaExpression(node: ts.Expression, key: string | undefined): ts.Expression | undefined {
  if (key === undefined) return node;
  const config = unwrap(node);
  if (!ts.isObjectLiteralExpression(config)) return undefined;
  const position = config.properties.findLastIndex(({ name }) => keyText(name) === key);
  // A later spread could replace the schema, and a getter could read it.
  const isExposed = config.properties.some(
    (property, index) => ts.isAccessor(property) || (index > position && keyText(property.name) === undefined),
  );
  return isExposed ? undefined : findProperty(config, key);
}

function deferrable(
  analysis: Analysis,
  site: SiteCall,
  argument: SchemaArgument,
  constants: Map<ts.Node, LazyConstant>,
): Omit<Deferrable, 'site' | 'receiver'> | undefined {
  const { program, values } = analysis;
  const expression = schemaExpression(program.expressionAt(site.file, argument.argument), argument.key);
  if (!expression || !isSchemaLike(values.of(expression))) return undefined;
  const { obstacle, reads, zod } = prove(analysis, expression);
  if (obstacle || !zod[0] || hazardsOf(analysis, unwrap(expression), values.of(expression)).length > 0)
    return undefined;
  if (new Set(zod.map(({ specifier }) => specifier)).size > 1) return undefined;

  const file = program.fileOf(expression);
  const files = new Set([file, ...[...reads, ...zod.map(({ source }) => source)].map(node => program.fileOf(node))]);
  // Node and esbuild read such a file differently from the way it is read here.
  if ([...files].some(read => program.project.onDisk(read).encoding !== 'utf8')) return undefined;
  const isShorthand = (node: ts.Node): boolean => ts.isShorthandPropertyAssignment(node.parent);
  const mentions: Deferrable['mentions'] = [];
  walkValues(expression, node => {
    const constant = isReference(node) && lazyConstant(analysis, node, constants);
    const imported = constant ? importOf(node) : undefined;
    if (!constant || (constant.file !== file && !imported)) return;
    mentions.push({ ...spanOf(node), constant, imported, isShorthand: node !== expression && isShorthand(node) });
  });
  return {
    role: argument.role,
    file,
    method: site.method,
    expression: spanOf(expression),
    shorthand: isShorthand(expression) ? argument.key : undefined,
    mentions,
    reads: [...files],
    zod: { specifier: zod[0].specifier, importer: program.fileOf(zod[0].source) },
  };
}

function importOf(mention: ts.Node): { name: string; specifier: string } | undefined {
  const binding = lookUp(mention.getText(), mention);
  if (!binding || !ts.isImportSpecifier(binding)) return undefined;
  const specifier = literalText(ts.findAncestor(binding, ts.isImportDeclaration)!.moduleSpecifier)!;
  return { name: (binding.propertyName ?? binding.name).getText(), specifier };
}

function lazyConstant(
  { program, values }: Analysis,
  mention: ts.Identifier,
  constants: Map<ts.Node, LazyConstant>,
): LazyConstant | undefined {
  const declaration = program.declarationOf(mention);
  if (!declaration || !ts.isVariableDeclaration(declaration) || !isModuleLevel(declaration)) return undefined;
  const { initializer, name, parent } = declaration;
  const isAlone = ts.isVariableDeclarationList(parent) && parent.declarations.length === 1;
  if (!initializer || !isAlone || !ts.isIdentifier(name) || !isSchemaLike(values.of(initializer))) return undefined;
  if (!ts.isExternalModule(declaration.getSourceFile())) return undefined;
  if (!constants.has(declaration)) {
    constants.set(declaration, {
      file: program.fileOf(declaration),
      name: name.text,
      initializer: spanOf(initializer),
    });
  }
  return constants.get(declaration);
}
