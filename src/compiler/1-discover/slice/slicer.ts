// Builds the program that evaluates every site. evaluate/child/scope.ts runs it, and is the `__s` in this code.
import path from 'node:path';
import { packageName } from '../../../adapters/index.js';
import { placeOf } from '../../../model/errors.js';
import type { SliceSource } from '../../../model/slices.js';
import type { Analysis } from '../../../program/analysis.js';
import { isSteadyGlobal, prove } from '../../../program/closedness.js';
import { iteratedBy, parameterIndex } from '../../../program/origins.js';
import { withinStack } from '../../../program/parse.js';
import { initializerOf, type Meaning, type PackageMeaning } from '../../../program/program.js';
import { isModuleLevel, loopOf } from '../../../program/scopes.js';
import {
  accessedName,
  calleeName,
  excerpt,
  findProperty,
  type FunctionNode,
  isAccess,
  isFunction,
  isOperator,
  keyText,
  rewrap,
  unwrap,
} from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isKnownLibrary, resolvePackage } from '../../../project/packages.js';
import { isSourceFile } from '../../../project/paths.js';
import { isServerSite, type Site } from '../sites.js';
import { copyFragment, failure } from './fragment.js';

const quote = JSON.stringify;

export class Slicer {
  private readonly result: SliceSource = { fragments: [], mayVary: false, cells: [], owners: [], sites: [] };
  private readonly analysis: Analysis;
  private readonly cells = new Map<unknown, number>();
  private readonly owners = new Map<ts.Node, { id: number; calls: ts.CallExpression[] }>();
  /** Work is queued, since a chain of declarations can be longer than the call stack. */
  private readonly queue: (() => void)[] = [];

  constructor(analysis: Analysis) {
    this.analysis = analysis;
  }

  slice(sites: Site[]): SliceSource {
    const { program } = this.analysis;
    for (const site of sites) {
      withinStack(program.where(site.call), () => {
        this.addSite(site);
        for (let work = this.queue.pop(); work; work = this.queue.pop()) work();
      });
    }
    return this.result;
  }

  private addSite(site: Site): void {
    const { call } = site;
    const isSpread = call.arguments.some(ts.isSpreadElement);
    // The last argument of a registration is its handler.
    const given =
      isServerSite(site) && site.method !== 'update' && !isSpread ? call.arguments.slice(0, -1) : call.arguments;
    const definition = rewrap(call).parent.parent;
    const beside = (key: string): number | undefined => {
      const node = !isServerSite(site) && ts.isObjectLiteralExpression(definition) && findProperty(definition, key);
      return node ? this.fragmentOf(node) : undefined;
    };
    this.result.sites.push({
      args: given.map(node => (isSpread ? this.add(failure('its arguments are spread')) : this.fragmentOf(node))),
      subject: isServerSite(site) ? undefined : this.fragmentOf(site.subject),
      name: beside('name'),
      description: beside('description'),
    });
  }

  private add(code: string): number {
    this.result.mayVary ||= code.includes('__s.meta(');
    return this.result.fragments.push(code) - 1;
  }

  private fragmentOf(node: ts.Node): number {
    return this.add(this.copy(node));
  }

  private copy(node: ts.Node, start?: number): string {
    return copyFragment(this.analysis, node, (meaning, mention) => this.link(meaning, mention), start);
  }

  private link(meaning: Meaning, mention: ts.Expression): string | undefined {
    const { program } = this.analysis;
    switch (meaning.kind) {
      case 'global':
        this.result.mayVary ||= !isSteadyGlobal(meaning.name);
        return linkGlobal(meaning.name, mention, program.fileOf(mention));
      case 'batch-limit':
        return `(${program.project.config.batch.limit})`;
      case 'missing':
        return failure(
          `the import ${excerpt(meaning.specifier)} at ${program.where(meaning.specifier)} cannot be found`,
        );
      case 'package':
        this.result.mayVary ||= !isKnownLibrary(meaning.specifier);
        return this.cell(
          `${program.fileOf(meaning.source)} ${meaning.specifier} ${meaning.path.join()}`,
          () => this.ofPackage(meaning),
          { runsCode: true },
        );
      case 'module':
        return this.cell(meaning.file, () => this.ofModule(meaning.file, mention));
      case 'declared': {
        const { node } = meaning;
        if (this.cells.has(node)) return `__s.c${this.cells.get(node)}`;
        const value = initializerOf(node) ?? node;
        const isCode = isFunction(ts.isExpression(value) ? unwrap(value) : value) || ts.isClassLike(value);
        const runsCode = isCode && prove(this.analysis, value).obstacle !== undefined;
        return this.cell(node, () => this.ofDeclaration(node), { isLocal: !isModuleLevel(node), runsCode });
      }
    }
  }

  private cell(key: unknown, code: () => string, traits: { isLocal?: boolean; runsCode?: boolean } = {}): string {
    if (!this.cells.has(key)) {
      const cell = { fragment: -1, ...traits };
      this.cells.set(key, this.result.cells.push(cell) - 1);
      this.queue.push(() => (cell.fragment = this.add(code())));
    }
    return `__s.c${this.cells.get(key)}`;
  }

  private ofPackage({ specifier, source, path: members }: PackageMeaning): string {
    const { program } = this.analysis;
    const importer = program.fileOf(source);
    const file = resolvePackage(specifier, importer, program.project.format(importer));
    if (file) return `__s.load(${quote(file)}, ${quote(members)}, ${quote(packageName(specifier))})`;
    if (!/^(@[\w.-]+\/)?[\w.-]+(\/[\w./-]+)?$/.test(specifier))
      return failure(`it needs ${quote(specifier)}, which Node cannot load`);
    const advice = "Install the project's dependencies first.";
    return `__s.refuse(${quote(`cannot find ${quote(specifier)}. ${advice}`)}, ${quote(placeOf(program.locate(source)))})`;
  }

  private ofModule(file: string, mention: ts.Expression): string {
    const { program } = this.analysis;
    const { project } = program;
    if (file.endsWith('.json')) return `JSON.parse(${quote(project.read(file).replace(/^\uFEFF/, ''))})`;
    if (!isSourceFile(file)) return failure(`it imports ${project.relative(file)}, which needs a bundler's loader`);
    const getters = program
      .exportedNames(file)
      .sort()
      .flatMap(name => {
        const meaning = program.exported(file, name);
        return meaning ? [`get ${quote(name)}() { return ${this.link(meaning, mention)}; }`] : [];
      });
    return `{ ${getters.join(', ')} }`;
  }

  private ofDeclaration(node: ts.Node): string {
    const { program, references } = this.analysis;
    const name = excerpt((node as ts.NamedDeclaration).name ?? node);
    const change = references.reassignment(node);
    const compiledEnum = compiledEnumOf(node);
    if (compiledEnum) return `((members) => ((${this.copy(compiledEnum)})(members), members))({})`;
    if (change) return failure(`${name} is assigned at ${program.where(change)}`);
    const isDefinition = isFunction(node) || ts.isClassLike(node) || ts.isEnumDeclaration(node);
    if (isDefinition) return this.ofDefinition(node);
    const mutation = this.analysis.hazardsOfDeclaration(node).find(({ kind }) => kind === 'mutated');
    if (mutation) return failure(`${name} is changed at ${program.where(mutation.node)}`);
    return this.valueOf(node) ?? failure(`${name} at ${program.where(node)} has no value at build time`);
  }

  private ofDefinition(node: ts.Node): string {
    const { ExportKeyword, DefaultKeyword } = ts.SyntaxKind;
    const modifiers = ts.canHaveModifiers(node) ? (ts.getModifiers(node) ?? []) : [];
    const code = this.copy(
      node,
      modifiers.findLast(({ kind }) => kind === ExportKeyword || kind === DefaultKeyword)?.end,
    );
    const name = (node as ts.NamedDeclaration).name?.getText();
    return name ? `(() => { ${code}\nreturn ${name}; })()` : code;
  }

  private valueOf(node: ts.Node): string | undefined {
    const loop = loopOf(node);
    if (loop) return `__s.argument(${this.ownerOf(loop, loop.expression, excerpt(loop.initializer)).id}, 0)`;
    if (!ts.isParameter(node) && !ts.isBindingElement(node)) {
      const initializer = initializerOf(node);
      return initializer && this.copy(initializer);
    }
    const value = ts.isParameter(node) ? this.ofParameter(node) : this.ofElement(node);
    return value && node.initializer ? `__s.orElse(${value}, () => (${this.copy(node.initializer)}))` : value;
  }

  private ofElement(element: ts.BindingElement): string | undefined {
    const pattern = element.parent;
    const holder = pattern.parent;
    const whole = this.cell(
      holder,
      () => this.valueOf(holder) ?? failure(`${excerpt(pattern)} has no value at build time`),
      { isLocal: !isModuleLevel(holder) },
    );
    if (ts.isArrayBindingPattern(pattern)) {
      const index = pattern.elements.indexOf(element);
      return element.dotDotDotToken ? `[...${whole}].slice(${index})` : `[...${whole}][${index}]`;
    }
    const keyOf = ({ propertyName, name }: ts.BindingElement): string | undefined => keyText(propertyName ?? name);
    if (element.dotDotDotToken) return `__s.without(${whole}, ${quote(pattern.elements.slice(0, -1).map(keyOf))})`;
    return keyOf(element) && `${whole}[${quote(keyOf(element))}]`;
  }

  private ofParameter(parameter: ts.ParameterDeclaration): string | undefined {
    if (parameter.dotDotDotToken) return undefined;
    const callee = parameter.parent as FunctionNode;
    const index = parameterIndex(parameter);
    const { id, calls } = this.ownerOf(callee, iteratedBy(callee), `the parameter ${excerpt(parameter.name)}`);
    calls.forEach((call, position) => {
      const argument = call.arguments[index];
      const isSpread = call.arguments.slice(0, index + 1).some(ts.isSpreadElement);
      const code = isSpread ? failure('its arguments are spread') : argument ? this.copy(argument) : 'undefined';
      this.result.owners[id]!.calls[position]!.args[index] = this.add(code);
    });
    return `__s.argument(${id}, ${index})`;
  }

  /** A function or loop, with each way in which its variables get their values. */
  private ownerOf(
    node: ts.Node,
    collection: ts.Expression | undefined,
    label: string,
  ): { id: number; calls: ts.CallExpression[] } {
    const known = this.owners.get(node);
    if (known) return known;
    const { program, references } = this.analysis;
    const callers = collection || !isFunction(node) ? undefined : references.callers(node);
    const calls = callers?.calls ?? [];
    const isOpen = callers && (calls.length === 0 || (!callers.isComplete && !ts.isMethodDeclaration(node)));
    const id = this.result.owners.length;
    const owner: SliceSource['owners'][number] = {
      calls: calls.map(call => ({ location: program.locate(calleeName(call)), args: [] })),
      unknownCallers: isOpen ? `it depends on ${label} at ${program.where(node)}` : undefined,
      isCallback: isFunction(node),
    };
    this.result.owners.push(owner);
    this.owners.set(node, { id, calls });
    if (collection) owner.collection = this.fragmentOf(withoutFilters(collection));
    return { id, calls };
  }
}

function linkGlobal(name: string, mention: ts.Expression, file: string): string | undefined {
  if (name === '__dirname' || name === '__filename') return quote(name === '__dirname' ? path.dirname(file) : file);
  if (name !== 'process') return undefined;
  return `__s.outside(${quote(excerpt(ts.findAncestor(mention, node => !isAccess(node.parent))!))}, process)`;
}

/** A filter only picks among the tools, often by a setting, and all of them are wanted. */
function withoutFilters(collection: ts.Expression): ts.Expression {
  const node = unwrap(collection);
  const callee = ts.isCallExpression(node) ? node.expression : undefined;
  return callee && isAccess(callee) && accessedName(callee) === 'filter' ? withoutFilters(callee.expression) : node;
}

/** tsc writes an enum as `var Kind; (function (Kind) { … })(Kind || (Kind = {}));`. */
function compiledEnumOf(node: ts.Node): ts.Node | undefined {
  if (!ts.isVariableDeclaration(node) || node.initializer || !ts.isSourceFile(node.parent.parent.parent))
    return undefined;
  const { statements } = node.getSourceFile();
  const next = statements[statements.indexOf(node.parent.parent as ts.Statement) + 1];
  const call =
    next && ts.isExpressionStatement(next) && ts.isCallExpression(next.expression) ? next.expression : undefined;
  const argument = call?.arguments[0];
  const isEnum =
    argument && isOperator(argument, ts.SyntaxKind.BarBarToken) && argument.left.getText() === node.name.getText();
  return isEnum ? unwrap(call.expression) : undefined;
}
