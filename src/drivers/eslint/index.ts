// The ESLint plugin. Its rules only show what one analysis of the whole project has found.
import fs from 'node:fs';
import path from 'node:path';
import type { ESLint, Linter, Rule } from 'eslint';
import { createSyncFn } from 'synckit';
import { RULES } from '../../compiler/4-check/rules/index.js';
import type { Diagnostic, RuleInfo } from '../../model/diagnostics.js';
import { UserError } from '../../model/errors.js';
import { type Config, loadConfig } from '../../project/config.js';
import { isSourceFile, ownFile } from '../../project/paths.js';
import { ruleUrl } from '../../report/formats/fixes.js';
import type { Answer, Question } from './findings.js';

/** What may stand under `settings['mcp-aot']` in ESLint's config. */
export interface Settings {
  /** The folder in which `mcp-aot check` would be run, relative to ESLint's working folder. */
  root?: string;
  /** Runs the config's `entries` after every edit. */
  runEntries?: boolean;
}

export interface Plugin extends ESLint.Plugin {
  configs: { recommended: Linter.Config };
}

const NAME = 'mcp-aot';
const CANNOT_CHECK = 'cannot-check';
const NOTHING: Answer = { diagnostics: [] };

/** Rules are synchronous and the analyzer is not, so it lives in a worker, which starts with the first question. */
let ask: ((question: Question) => Answer) | undefined;
/** By the root of the syntax tree, which is new each time that a file is linted. */
const answers = new WeakMap<object, Answer>();

function answerFor(context: Rule.RuleContext, program: object): Answer {
  const { cwd, filename, physicalFilename, settings, sourceCode } = context;
  // A block that a processor has cut out of another file is no module of the project.
  if (filename !== physicalFilename || !isSourceFile(filename)) return NOTHING;
  const { root, runEntries = false } = (settings[NAME] ?? {}) as Settings;
  ask ??= createSyncFn<(question: Question) => Promise<Answer>>(ownFile('dist/drivers/eslint/worker.js'));
  if (!answers.has(program))
    answers.set(program, ask({ cwd, file: path.resolve(cwd, filename), text: sourceCode.text, root, runEntries }));
  return answers.get(program)!;
}

function ruleFor({ name, description }: RuleInfo): Rule.RuleModule {
  return {
    meta: {
      type: 'problem',
      docs: { description, url: ruleUrl(name) },
      fixable: 'code',
      hasSuggestions: true,
      schema: [],
    },
    create: context => ({
      Program(program) {
        for (const found of answerFor(context, program).diagnostics) if (found.rule === name) report(context, found);
      },
    }),
  };
}

function report(context: Rule.RuleContext, { message, line, column, endLine, endColumn, fix }: Diagnostic): void {
  const start = { line, column: column - 1 };
  const loc = endLine && endColumn ? { start, end: { line: endLine, column: endColumn - 1 } } : start;
  const edit: Rule.ReportFixer = () => fix!.edits.map(({ start, end, text }) => ({ range: [start, end], text }));
  const remedy = fix && (fix.isSafe ? { fix: edit } : { suggest: [{ desc: fix.title, fix: edit }] });
  context.report({ message, loc, ...remedy });
}

const cannotCheck: Rule.RuleModule = {
  meta: { type: 'problem', docs: { description: 'Says why mcp-aot cannot check the project.' }, schema: [] },
  create: context => ({
    Program(program) {
      const { failure } = answerFor(context, program);
      if (failure) context.report({ message: failure.message, loc: { line: failure.line, column: 0 } });
    },
  }),
};

/** ESLint gives each rule one level, before any file is linted. Every rule is on, since one that is off finds nothing. */
function levels(): Linter.RulesRecord {
  const configured = configuredRules();
  const levelOf = ({ name, level }: RuleInfo): Linter.RuleSeverity =>
    ([configured[name]].flat()[0] ?? level) === 'error' ? 'error' : 'warn';
  return Object.fromEntries([
    [`${NAME}/${CANNOT_CHECK}`, 'error'],
    ...RULES.map((rule): [string, Linter.RuleSeverity] => [`${NAME}/${rule.name}`, levelOf(rule)]),
  ]);
}

function configuredRules(): Config['rules'] {
  try {
    return loadConfig(process.cwd()).rules;
  } catch (error) {
    // `cannot-check` reports it.
    if (error instanceof UserError) return {};
    throw error;
  }
}

const { version } = JSON.parse(fs.readFileSync(ownFile('package.json'), 'utf8')) as { version: string };

const plugin: Plugin = {
  meta: { name: NAME, version },
  rules: { ...Object.fromEntries(RULES.map(rule => [rule.name, ruleFor(rule)])), [CANNOT_CHECK]: cannotCheck },
  configs: {
    get recommended() {
      return { name: `${NAME}/recommended`, plugins: { [NAME]: plugin }, rules: levels() };
    },
  },
};

export default plugin;
