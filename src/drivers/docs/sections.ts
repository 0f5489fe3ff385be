// Shows each tool of a contract once, however many forms it has.
import { argumentsOf } from '../../compiler/inventory/arguments.js';
import type { ListedTool } from '../../model/catalog.js';
import { type ContractItem, formsOfEach } from '../../model/contract.js';
import type { ReferenceSection, ReferenceTool } from '../../model/reference.js';
import { relativePath } from '../../project/paths.js';
import type { Reading } from '../sources/index.js';

export function sectionsOf({ root, parts }: Reading): ReferenceSection[] {
  return parts
    .map(({ contract, code }) => ({
      package: code?.project.workspace && (relativePath(root, code.project.root) || '.'),
      tools: formsOfEach(contract.tools.filter(({ key }) => key !== undefined)).map(merged),
    }))
    .filter(({ tools }) => tools.length > 0);
}

function merged(forms: ContractItem<ListedTool>[]): ReferenceTool {
  const definitions = forms.flatMap(({ definition }) => definition ?? []);
  const lists = definitions.map(({ inputSchema }) => new Map(argumentsOf(inputSchema).map(one => [one.name, one])));
  const fields = new Map(lists.flatMap(list => [...list]));
  return {
    name: forms[0]!.key!,
    definition: definitions[0],
    conditions: forms.some(({ presence }) => presence === 'always')
      ? undefined
      : forms.flatMap(({ conditions = [] }) => conditions),
    arguments: Array.from(fields.values(), field => ({
      ...field,
      varies: lists.some(list => list.get(field.name)?.required !== field.required),
    })),
  };
}
