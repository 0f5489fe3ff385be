// Finds definitions by their shape, for a loop or a function whose values cannot be followed.
// Code that reads `tool.name` and `tool.parameters` is given each object, class and module that has both.
import type { Analysis } from '../../../program/analysis.js';
import { filesMentioning } from '../../../program/members.js';
import { ownLineageOf } from '../../../program/classes.js';
import { functionNamedBy, initializerOf } from '../../../program/program.js';
import { isModuleLevel, type Variable } from '../../../program/scopes.js';
import {
  accessedName,
  findProperty,
  hasModifier,
  isAccess,
  keyText,
  literalText,
  rewrap,
  runtimeParameters,
  unwrap,
  walkValues,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { writesToThis } from '../../../program/writes.js';
import { isServerSite, siteOf } from '../sites.js';

export type ShapeMatch = ts.ObjectLiteralExpression | ts.ClassDeclaration | ts.SourceFile;

const NAME_KEYS = ['name', 'toolName', 'method', 'id'];
const SCHEMA_KEY = /^((input|args|params|parameters|zod)(Schema|Shape)?|schema|shape|fields|config)$/;
const HANDLER_KEYS = ['handler', 'handle', 'execute', 'callback', 'run', 'cb'];

/** What the code reads from a definition. */
export interface Shape {
  name: string;
  schemas: string[];
  handlers: string[];
  /** Whether it comes as `[name, definition]`, so that its name may be its key in a table. */
  isEntry: boolean;
}

export interface Match {
  node: ShapeMatch;
  /** Its key in a table, for a definition with no name of its own. */
  key?: string;
}

/** Undefined unless the variable is used as a tool's definition. */
export function shapeOf(analysis: Analysis, variable: Variable): Shape | undefined {
  // The entries of a registry are `[name, definition]`.
  const entry = ts.isArrayBindingPattern(variable.name) ? variable.name.elements[1] : undefined;
  const keys =
    entry && ts.isBindingElement(entry)
      ? keysReadFrom(analysis, entry, new Set(['name']), new Set())
      : keysReadFrom(analysis, variable, new Set(), new Set());
  const read = [...keys].sort();
  const name = NAME_KEYS.find(key => read.includes(key));
  const schemas = read.filter(key => SCHEMA_KEY.test(key));
  return name && schemas.length > 0
    ? { name, schemas, handlers: read.filter(key => HANDLER_KEYS.includes(key)), isEntry: !!entry }
    : undefined;
}

export function shapeMatchesOf(analysis: Analysis, shape: Shape): Match[] {
  const named = namedShapeMatches(analysis, shape).map(node => ({ node }));
  return shape.isEntry ? [...named, ...keyedShapeMatches(analysis, shape)] : named;
}

/** Each `search: { … }` or `search: define({ … })`. With no name to go by, it needs a handler as well as a schema. */
function keyedShapeMatches(analysis: Analysis, { name, schemas, handlers }: Shape): Match[] {
  const { program } = analysis;
  const handlerKeys = handlers.length > 0 ? handlers : HANDLER_KEYS;
  const found: Match[] = [];
  for (const file of filesMentioning(program, handlerKeys)) {
    walkValues(program.source(file), node => {
      if (!ts.isObjectLiteralExpression(node)) return;
      const keys = node.properties.map(property => keyText(property.name) ?? '');
      if (keys.includes(name) || !keys.some(key => handlerKeys.includes(key))) return;
      const key = keyInTable(analysis, node);
      const hasSchema = (): boolean => schemas.some(schema => analysis.sources.seen(node, schema).length > 0);
      if (key !== undefined && hasSchema() && hasOwnSchemas(analysis, node, schemas)) found.push({ node, key });
    });
  }
  return found;
}

/** A package's `tool({ … })` defines a tool for that package, so only the project's own helpers are looked through. */
function keyInTable({ program }: Analysis, literal: ts.ObjectLiteralExpression): string | undefined {
  const { parent } = rewrap(literal);
  const isWrapped = ts.isCallExpression(parent) && functionNamedBy(program, parent.expression);
  const holder = isWrapped ? rewrap(parent).parent : parent;
  return ts.isPropertyAssignment(holder) ? keyText(holder.name) : undefined;
}

function namedShapeMatches(analysis: Analysis, { name, schemas, handlers }: Shape): ShapeMatch[] {
  const fits = (keys: (string | undefined)[]): boolean => {
    const hasHandler = handlers.some(key => keys.includes(key));
    const hasSchema = schemas.some(key => keys.includes(key));
    return (
      keys.includes(name) &&
      (handlers.length === 0
        ? hasSchema
        : hasHandler && (hasSchema || (keys.includes('description') && !keys.some(key => SCHEMA_KEY.test(key ?? '')))))
    );
  };
  const { program } = analysis;
  const found: ShapeMatch[] = [];
  for (const file of filesMentioning(program, [...schemas, ...handlers])) {
    const source = program.source(file);
    if (fits(program.exportedNames(file))) found.push(source);
    walkValues(source, node => {
      if (ts.isClassDeclaration(node) && isModuleLevel(node) && !hasModifier(node, ts.SyntaxKind.AbstractKeyword)) {
        if (fits(membersOf(analysis, node))) found.push(node);
      } else if (ts.isObjectLiteralExpression(node) && fits(node.properties.map(property => keyText(property.name)))) {
        if (isDefinition(analysis, node, name, schemas)) found.push(node);
      }
    });
  }
  return found;
}

/** The members that the code reads from a variable, also in the functions that it is passed to. */
function keysReadFrom(analysis: Analysis, variable: Variable, keys: Set<string>, visited: Set<ts.Node>): Set<string> {
  const { program, references } = analysis;
  if (visited.has(variable)) return keys;
  visited.add(variable);
  if (ts.isObjectBindingPattern(variable.name)) {
    for (const { propertyName, name } of variable.name.elements) keys.add(keyText(propertyName ?? name) ?? '');
    return keys;
  }
  for (const reference of references.to(variable).map(rewrap)) {
    const { parent } = reference;
    if (isAccess(parent)) keys.add(accessedName(parent) ?? '');
    else if (ts.isVariableDeclaration(parent)) keysReadFrom(analysis, parent, keys, visited);
    else if (ts.isCallExpression(parent)) {
      const callee = functionNamedBy(program, parent.expression);
      const parameter = callee && runtimeParameters(callee)[parent.arguments.indexOf(reference as ts.Expression)];
      if (parameter) keysReadFrom(analysis, parameter, keys, visited);
      for (const key of siteOf(program, parent)?.form.definitionKeys ?? []) keys.add(key);
    }
  }
  return keys;
}

function membersOf({ program }: Analysis, node: ts.ClassLikeDeclaration): (string | undefined)[] {
  const members = ownLineageOf(program, node).flatMap(kind => kind.members);
  const isDefined = (member: ts.Node): boolean =>
    !!((member as ts.PropertyDeclaration).initializer ?? (member as ts.MethodDeclaration).body);
  return [
    ...members.filter(isDefined).map(({ name }) => keyText(name)),
    ...members
      .filter(ts.isConstructorDeclaration)
      .flatMap(writesToThis)
      .map(({ path }) => path[0]),
  ];
}

/** Leaves out a copy of another definition, and a call's own argument. */
function isDefinition(
  analysis: Analysis,
  literal: ts.ObjectLiteralExpression,
  nameKey: string,
  schemaKeys: string[],
): boolean {
  const { program } = analysis;
  const { parent } = rewrap(literal);
  const site = ts.isCallExpression(parent) ? siteOf(program, parent) : undefined;
  const name = findProperty(literal, nameKey);
  if (!name || (site && isServerSite(site))) return false;
  let root = unwrap(name);
  while (isAccess(root)) root = unwrap(root.expression);
  const declaration = program.declarationOf(root);
  if (
    declaration
      ? !isModuleLevel(declaration)
      : literalText(root) === undefined && !ts.isTemplateExpression(root) && !program.meaning(root)
  )
    return false;
  return hasOwnSchemas(analysis, literal, schemaKeys);
}

/** False for a tool whose schema is JSON already, which is a list's entry or meant for another API. */
function hasOwnSchemas({ program }: Analysis, literal: ts.ObjectLiteralExpression, schemaKeys: string[]): boolean {
  return schemaKeys.every(key => {
    const given = findProperty(literal, key);
    const holder = given && program.declarationOf(given);
    const value = given && unwrap((holder && initializerOf(holder)) ?? given);
    if (value && ts.isCallExpression(value)) return !siteOf(program, value);
    return !value || !ts.isObjectLiteralExpression(value) || literalText(findProperty(value, 'type')) === undefined;
  });
}
