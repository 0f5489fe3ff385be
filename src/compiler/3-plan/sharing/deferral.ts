// Decides which schemas stay unbuilt until their tool is called.
//
// The rule: the schema is an argument of the SDK's own method, and its holes are primitive constants, or module
// constants of the same kind. Its JSON is then stored under its content, which is its zod calls, zod's version and the
// values of its holes. The server spells that content from the values that it really has, so if another plugin, an
// alias or an upgrade has changed one, it finds nothing and builds the schema as before.
import path from 'node:path';
import type { SchemaRole } from '../../../model/catalog.js';
import type { SiteCall } from '../../../model/facts.js';
import type { ConstantHole, DeferredArgument, DeferredJson, LazyConstant, RecipeEdit } from '../../../model/plan.js';
import type { RunOptions } from '../../../model/result.js';
import type { Analysis } from '../../../program/analysis.js';
import { cached, cachedRecursively } from '../../../program/cached.js';
import { exportsOf } from '../../../program/exports.js';
import { constantBehind, constantValue, isPlainName } from '../../../program/grammar/literals.js';
import { isModuleLevel } from '../../../program/scopes.js';
import { accessedName, findProperty, keyText, spanOf, unwrap } from '../../../program/syntax.js';
import { ts } from '../../../program/typescript.js';
import { isSourceFile, relativePath } from '../../../project/paths.js';
import { hashOfText } from '../../../project/text-file.js';
import { contentOf, dataText, digest } from '../../../runtime/build-time.js';
import { isIgnored } from '../directives.js';
import { spanOfHole } from './caches.js';

interface Recipe {
  edit: RecipeEdit;
  content(zodVersion: string): string;
  /** The constants that must be recipes too. */
  needs: LazySchema[];
}

type Declaration = NonNullable<ReturnType<typeof constantBehind>>;

interface LazySchema extends Recipe {
  declaration: Declaration;
  /** Set where the file that needs it is another. */
  isForeign: boolean;
}

export interface FileDeferral {
  deferred: DeferredArgument[];
  constants: LazyConstant[];
}

export class DeferralPlanner {
  readonly json: DeferredJson[] = [];
  readonly files = new Map<string, FileDeferral>();
  private readonly analysis: Analysis;
  private readonly reach: RunOptions['lazyConstants'];
  private readonly recipes = new Map<ts.Node, Recipe | undefined>();
  private readonly added = new Map<ts.Node, LazyConstant>();
  private published: Set<string> | undefined;

  constructor(analysis: Analysis, reach: RunOptions['lazyConstants']) {
    this.analysis = analysis;
    this.reach = reach;
  }

  /** `zodVersionOf` gives the version that built a schema of the site, if exactly one JSON is known for it. */
  add(site: SiteCall, zodVersionOf: (role: SchemaRole, content: Recipe['content']) => string | undefined): void {
    const { program } = this.analysis;
    if (
      (site.method !== 'registerTool' && site.method !== 'tool') ||
      !site.receiver ||
      !program.project.isEditable(site.file)
    )
      return;
    const call = program.expressionAt(site.file, site.call) as ts.CallExpression;
    const receiver = unwrap(program.expressionAt(site.file, site.receiver));
    const isOwnMethod = accessedName(unwrap(call.expression)) === site.method;
    // The receiver is read a second time, so it must be a plain name.
    if (!isOwnMethod || !isPlainName(receiver) || isIgnored(call) || call.arguments.some(ts.isSpreadElement)) return;
    for (const { argument, key, role } of site.schemas) {
      const expression = schemaIn(program.expressionAt(site.file, argument), key);
      const recipe = expression && this.recipeOf(expression);
      const version = recipe && zodVersionOf(role, recipe.content);
      if (!recipe || version === undefined) continue;
      const content = recipe.content(version);
      const shorthand = ts.isShorthandPropertyAssignment(expression.parent) ? key : undefined;
      const id = hashOfText(`${role} ${content}`).slice(0, 8);
      this.json.push({ site: site.id, role, content, zodVersion: version });
      this.editsOf(site.file).deferred.push({
        ...recipe.edit,
        id,
        receiver: receiver.getText(),
        method: site.method,
        role,
        shorthand,
      });
      for (const constant of recipe.needs) this.addConstant(constant);
    }
  }

  private editsOf(file: string): FileDeferral {
    return cached(this.files, file, () => ({ deferred: [], constants: [] }));
  }

  private addConstant({ declaration, edit, needs, isForeign }: LazySchema): void {
    const lazy = cached(this.added, declaration, () => {
      const constant = {
        ...edit,
        name: recipeName(declaration),
        statement: spanOf(declaration.parent.parent),
        head: declaration.initializer.pos,
        isExported: false,
      };
      this.editsOf(this.analysis.program.fileOf(declaration)).constants.push(constant);
      for (const other of needs) this.addConstant(other);
      return constant;
    });
    lazy.isExported ||= isForeign;
  }

  private recipeOf(expression: ts.Expression): Recipe | undefined {
    return cachedRecursively(this.recipes, expression, undefined, () => {
      const { node, holes, parts, text, zods, isPredictable } = this.analysis.grammar.ofSchema(expression);
      const isOneZod = zods.every(({ specifier }) => specifier === zods[0]!.specifier);
      const zod = zods.find(({ mention }) => mention)?.mention?.getText();
      if (!isPredictable || !isOneZod || (zods.length > 0 && zod === undefined)) return undefined;
      const filled = holes.map(hole => ({
        hole,
        value: constantValue(this.analysis, hole.node),
        constant: this.constantFor(hole.node),
      }));
      const needs = filled.flatMap(({ constant }) => constant ?? []);
      if (filled.some(({ value, constant }) => !value && !constant) || zods.length + parts.length + needs.length === 0)
        return undefined;

      const skeleton = hashOfText(text).slice(0, 22);
      const edits = filled.map(({ hole, constant }): ConstantHole => {
        const from = constant?.isForeign ? this.specifierOf(constant.declaration, node) : undefined;
        return {
          ...spanOfHole(hole),
          isShorthand: hole.node !== node && spanOfHole(hole).isShorthand,
          recipe: constant && { name: recipeName(constant.declaration), from },
        };
      });
      const contents = new Map<string, string>();
      const spell = (version: string): string[] =>
        filled.map(({ value, constant }) => (constant ? digest(constant.content(version)) : dataText(value!.value)));
      return {
        edit: { expression: spanOf(node), skeleton, zod, holes: edits },
        content: version => cached(contents, version, () => contentOf(skeleton, zod ? version : '', spell(version))),
        needs,
      };
    });
  }

  /** A bundler drops the constant itself if nothing else names it, and only then is nothing built when the file loads. */
  private constantFor(mention: ts.Expression): LazySchema | undefined {
    const { program, destinations } = this.analysis;
    const declaration =
      this.reach && ts.isIdentifier(unwrap(mention)) ? constantBehind(this.analysis, mention) : undefined;
    if (!declaration || !isModuleLevel(declaration) || !ts.isIdentifier(declaration.name)) return undefined;
    const source = declaration.getSourceFile();
    const file = program.fileOf(declaration);
    const isForeign = source !== mention.getSourceFile();
    const isAlone = (declaration.parent as ts.VariableDeclarationList).declarations.length === 1;
    const isEditable =
      program.project.isEditable(file) &&
      ts.isExternalModule(source) &&
      program.project.onDisk(file).encoding === 'utf8';
    if (!isAlone || !isEditable || (isForeign && (this.reach !== 'any-file' || this.isPublished(file))))
      return undefined;
    const recipe = this.recipeOf(declaration.initializer);
    if (!recipe) return undefined;
    // The build may have evaluated it with an edit applied. A raw shape's own edits are not followed, so it must have none.
    const isShape = ts.isObjectLiteralExpression(unwrap(declaration.initializer));
    const isEdited = destinations.of(declaration.initializer, 'schema').kind === 'edited';
    return isEdited || (isShape && destinations.of(declaration.initializer, 'schema').kind !== 'contained')
      ? undefined
      : { ...recipe, declaration, isForeign };
  }

  /** Whether a new export of the file would show among those of the bundle. */
  private isPublished(file: string): boolean {
    const { program } = this.analysis;
    if (!this.published) {
      const { graph } = program.project;
      const imported = new Set(graph.flatMap(importer => program.project.imports(importer)));
      this.published = new Set(graph.filter(other => !imported.has(other)));
      for (const exporter of this.published)
        for (const star of exportsOf(program.source(exporter)).stars.map(specifier => program.module(specifier)))
          if (star?.kind === 'module' && isSourceFile(star.file)) this.published.add(star.file);
    }
    return this.published.has(file);
  }

  private specifierOf(declaration: ts.Node, from: ts.Node): string {
    const { program } = this.analysis;
    return `./${relativePath(path.dirname(program.fileOf(from)), program.fileOf(declaration))}`;
  }
}

function recipeName(declaration: Declaration): string {
  return `${declaration.name.getText()}$recipe`;
}

/** The schema in an argument. A later spread could replace it, and a getter could read it. */
function schemaIn(argument: ts.Expression, key: string | undefined): ts.Expression | undefined {
  const config = unwrap(argument);
  if (key === undefined || !ts.isObjectLiteralExpression(config)) return key === undefined ? argument : undefined;
  const position = config.properties.findLastIndex(({ name }) => keyText(name) === key);
  const isExposed = config.properties.some(
    (property, index) => ts.isAccessor(property) || (index > position && keyText(property.name) === undefined),
  );
  return isExposed ? undefined : findProperty(config, key);
}
