// The code that gives a site its arguments, whatever its syntax.
import type { Collection, Folder } from '../../adapters/adapter.js';
import type { SlicedSite } from '../../model/slices.js';
import type { Analysis } from '../../program/analysis.js';
import type { Program } from '../../program/program.js';
import { findProperty, keyText, literalText } from '../../program/syntax.js';
import { ts } from '../../program/typescript.js';
import { whyBundled } from './bundled.js';
import { pathInFolder } from './file-sites.js';
import { resultOf } from './handler-result.js';
import { listEntryOf } from './list-entry.js';
import { optionValue } from './site-call.js';
import { type ConverterSite, isServerSite, type ServerSite, type Site } from './sites.js';
import { failure } from './slice/operands.js';
import type { Slicer } from './slice/slicer.js';

const quote = JSON.stringify;

export function inputsOf(
  slicer: Slicer,
  analysis: Analysis,
  site: Site,
): Pick<SlicedSite, 'args'> & Partial<SlicedSite> {
  if (!isServerSite(site)) return ofConverter(slicer, analysis, site);
  const { node, form } = site;
  const subject = form.syntax === 'function' ? slicer.fragmentOf((node as ts.CallExpression).expression) : undefined;
  if (site.args.some(ts.isSpreadElement) && !form.each && !form.option) return { ...ofSpread(slicer, site), subject };
  return { args: argumentsOf(slicer, site).map(code => slicer.add(code)), subject };
}

function ofConverter(slicer: Slicer, analysis: Analysis, site: ConverterSite): SlicedSite {
  const definition = listEntryOf(analysis, site.node);
  const beside = (key: string): number | undefined => {
    const node = definition && findProperty(definition, key);
    return node ? slicer.fragmentOf(node) : undefined;
  };
  return {
    args: site.args.map(node =>
      ts.isSpreadElement(node) ? slicer.add(failure({ kind: 'spread' })) : slicer.fragmentOf(node),
    ),
    subject: site.method === 'elicitInput' ? undefined : slicer.fragmentOf(site.subject),
    name: beside('name'),
    description: beside('description'),
  };
}

function argumentsOf(slicer: Slicer, site: ServerSite): string[] {
  const { node, form, args } = site;
  if (ts.isSourceFile(node)) return ofExports(slicer, node, form.folder!);
  if (args.some(ts.isSpreadElement)) return [failure({ kind: 'spread' })];
  if (form.option) return [ofOption(slicer, site)];
  const { each, handler = args.length } = form;
  if (each) {
    const last = args.at(-1)!;
    const items = (): string =>
      each.of === 'results' ? resultOf(slicer, last, each.key) : itemsOf(each, slicer.copy(last));
    return [slicer.owners.eachOf(last, items)];
  }
  const bundled = form.schemas && whyBundled(slicer.program, node);
  const codes = args
    .toSpliced(handler, 1)
    .map((argument, index) => (index > 0 && bundled ? failure(bundled) : slicer.copy(argument)));
  return form.syntax === 'decorator' ? [...codes, ...decorated(slicer.program, node).map(part => quote(part))] : codes;
}

function ofExports(slicer: Slicer, source: ts.SourceFile, folder: Folder): string[] {
  const { program } = slicer;
  const file = program.fileOf(source);
  const members = folder.exports.flatMap(name => {
    const meaning = program.exported(file, name);
    const code = meaning && slicer.link(meaning, source.endOfFileToken, source.endOfFileToken);
    return code ? `{ key: ${quote(name)}, value: __s.later(() => ${code}) }` : [];
  });
  return [`__s.object([${members.join(', ')}])`, quote(pathInFolder(program, folder, file))];
}

/** An option that turns out not to be given has the value undefined, also where it would hold many definitions. */
function ofOption(slicer: Slicer, site: ServerSite): string {
  const { option, each } = site.form;
  const written = optionValue(site);
  const options = site.args[option!.argument]!;
  const keys = option!.key.split('.').map(key => `?.[${quote(key)}]`);
  const value = (): string => (written ? slicer.copy(written) : `(${slicer.copy(options)})${keys.join('')}`);
  if (!each) return value();
  const items = (): string => {
    if (each.of === 'results' && written) return resultOf(slicer, written, each.key);
    const given = each.of === 'results' ? resultOf(slicer, options, each.key, 'given') : itemsOf(each, 'given');
    return `(given => (given === undefined ? [undefined] : ${given}))(${value()})`;
  };
  return slicer.owners.eachOf(written ?? options, items);
}

/** The name of the member that a decorator stands on, and those of the libraries' decorators there. */
function decorated(program: Program, call: ts.Node): [member: string | null, decorators: string[]] {
  const { parent } = call;
  const namesOf = (calls: readonly ts.Expression[]): string[] =>
    calls.flatMap(other => (ts.isCallExpression(other) && program.packageOf(other.expression)?.path.at(-1)) || []);
  if (ts.isDecorator(parent)) {
    const member = parent.parent as ts.MethodDeclaration;
    return [keyText(member.name) ?? null, namesOf(ts.getDecorators(member)!.map(({ expression }) => expression))];
  }
  // Compilers write `__decorate([Tool(…)], Class.prototype, 'member', null)`.
  const isCompiled = ts.isArrayLiteralExpression(parent) && ts.isCallExpression(parent.parent);
  return isCompiled ? [literalText(parent.parent.arguments[2]) ?? null, namesOf(parent.elements)] : [null, []];
}

/** A name that is written out is known even where the other arguments are not. */
function ofSpread(slicer: Slicer, { form, args }: ServerSite): SlicedSite {
  const list = slicer.owners.listOf(args, form.handler === -1);
  return {
    args: ts.isSpreadElement(args[0]!) ? [] : [slicer.fragmentOf(args[0]!)],
    spread: slicer.add(form.handler === undefined ? list : `${list}.toSpliced(${form.handler}, 1)`),
  };
}

function itemsOf({ of }: Collection, value: string): string {
  if (of === 'elements') return value;
  // Each value is left for its own round, so that one which fails takes no other with it.
  const entry = `__s.object([{ key: 0, value: key }, { key: 1, value: __s.later(() => table[key]) }])`;
  return `(table => Object.getOwnPropertyNames(table).map(key => ${entry}))(${value})`;
}
