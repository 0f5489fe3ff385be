import { SDK_SCHEMA_USES } from '../adapters/schema-uses.js';
import { cached } from './cached.js';
import { CallResolver } from './callees.js';
import { Destinations } from './destinations/index.js';
import type { ConsumerOf, Libraries } from './libraries.js';
import { Grammar } from './grammar/index.js';
import { Members } from './members.js';
import { Sources } from './sources.js';
import { type Hazard, hazardsOf } from './flow.js';
import type { Program } from './program.js';
import { References } from './references.js';
import {
  accessedName,
  callOf,
  type FunctionNode,
  isAssignment,
  isFunction,
  keyText,
  unwrap,
  walkValues,
} from './syntax.js';
import { ts } from './typescript.js';
import { Values } from './values.js';

/** The questions that can be asked of a project's code, with their answers kept. */
export class Analysis {
  readonly program: Program;
  readonly references: References;
  readonly values: Values;
  readonly consumerOf: ConsumerOf;
  readonly libraries: Libraries;
  readonly members: Members;
  readonly sources = new Sources(this);
  readonly callees = new CallResolver(this);
  readonly grammar = new Grammar(this);
  readonly destinations = new Destinations(this);
  private readonly hazards = new Map<ts.Node, Hazard[]>();
  private readonly evals = new Map<ts.Node, boolean>();
  private readonly overrides = new Map<string, FunctionNode[]>();

  constructor(program: Program, consumerOf: ConsumerOf, libraries: Libraries = SDK_SCHEMA_USES) {
    this.libraries = libraries;
    this.members = new Members(program);
    this.consumerOf = consumerOf;
    this.program = program;
    this.references = new References(program);
    this.values = new Values(program, this.references);
  }

  hazardsOfDeclaration(declaration: ts.Node): Hazard[] {
    if (!this.hazards.has(declaration)) {
      this.hazards.set(declaration, hazardsOf(this, declaration, this.values.ofDeclaration(declaration)));
    }
    return this.hazards.get(declaration)!;
  }

  /** A direct `eval` can reach every variable of its file. */
  callsEval(source: ts.SourceFile): boolean {
    return cached(this.evals, source, () => {
      let isFound = false;
      walkValues(source, node => void (isFound ||= ts.isIdentifier(node) && node.text === 'eval' && !!callOf(node)));
      return isFound;
    });
  }

  /** The project's own functions that a call of one of McpServer's methods may run: overrides and patches. */
  overridesOf(method: string): FunctionNode[] {
    const known = this.overrides.get(method);
    if (known) return known;
    const found: FunctionNode[] = [];
    const { project } = this.program;
    const mention = new RegExp(`\\b${method}\\s*[=(<]`);
    for (const file of project.graph.filter(candidate => mention.test(project.read(candidate)))) {
      walkValues(this.program.source(file), node => {
        if (ts.isMethodDeclaration(node) && node.body && keyText(node.name) === method) found.push(node);
        const patch = isAssignment(node) && accessedName(unwrap(node.left)) === method ? unwrap(node.right) : undefined;
        if (patch && isFunction(patch)) found.push(patch);
      });
    }
    this.overrides.set(method, found);
    return found;
  }
}
