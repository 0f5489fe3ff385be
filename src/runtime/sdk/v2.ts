// What is peculiar to @modelcontextprotocol/server 2.x. It converts through Standard Schema, in several places.
import { isZod4 } from '../fingerprint/zod4.js';
import { isPlainObject, type JsonObject } from '../json.js';
import { type Context, isUnpatched, type Line } from './context.js';
import { declaredSchema } from './lazy-tool.js';
import { type Direction, INPUT_ARGUMENT, listingOnly, OUTPUT_ARGUMENT } from './members.js';
import { jsonOrNothing, lookUpListed, Pending, standIn } from './pending.js';
import { pendingShape } from './raw-shape.js';

export const v2: Line = {
  name: 'v2',
  takesField: isZod4,

  // `registerTool` has refused by now what it does not take.
  prepareTool: () => true,

  // 2.0.0 converts both schemas here and scans the input's headers. Later versions only note whether there is an input.
  createTool(context, create, server, args) {
    const input = args[INPUT_ARGUMENT] as object | undefined;
    const output = args[OUTPUT_ARGUMENT] as object | undefined;
    const given = [...args];
    given[INPUT_ARGUMENT] = input && new Unchecked(context, input);
    given[OUTPUT_ARGUMENT] = undefined;
    const tool = create.apply(server, given);
    const { update } = tool;
    // Every version converts an output schema that comes with an update.
    tool.update = updates => {
      const outputSchema = updates.outputSchema as object | undefined;
      if (!outputSchema) return update(updates);
      update({ ...updates, outputSchema: {} });
      tool.outputSchema = outputSchema;
    };
    if (input) tool.inputSchema = input;
    if (output) tool.outputSchema = output;
    if (output && context.layout?.converts) tool.outputSchemaJson = jsonOrNothing(context, output, 'output');
    return tool;
  },

  whenPostponed(context, args) {
    if (!context.layout!.converts) return;
    fixFields(context, args[INPUT_ARGUMENT], 'input');
    fixFields(context, args[OUTPUT_ARGUMENT], 'output');
  },

  overrides: (context, base) => ({
    // This is where the SDK wraps a raw shape in a new object schema.
    registerTool(name, config, handler) {
      if (isUnpatched(context, this, 'registerTool') && config && isPlainObject(config)) {
        const inputSchema = pendingShape(context, this, config.inputSchema);
        const outputSchema = pendingShape(context, this, config.outputSchema);
        if (inputSchema !== config.inputSchema || outputSchema !== config.outputSchema) {
          // A spread is several times slower here, since configs come in many forms.
          config = Object.assign({}, config);
          config.inputSchema = inputSchema;
          config.outputSchema = outputSchema;
        }
      }
      return base.registerTool.call(this, name, config, handler);
    },

    // Read on each HTTP call, to check the `Mcp-Param-*` headers.
    toolInputSchemaJson(name) {
      const tool = this._registeredTools[name];
      const schema = tool?.enabled ? declaredSchema(tool, 'inputSchema') : undefined;
      return schema ? jsonOrNothing(context, schema, 'input') : base.toolInputSchemaJson?.call(this, name);
    },

    // Right after this, the SDK reads `outputSchemaJson`, whose getter would convert.
    validateToolOutput(tool, result, name) {
      const schema = declaredSchema(tool, 'outputSchema');
      if (schema) Reflect.set(tool, 'outputSchemaJson', jsonOrNothing(context, schema, 'output'));
      return base.validateToolOutput.call(this, tool, result, name);
    },
  }),

  listPrompts({ core, sdk }, server, stock) {
    const views = Object.entries(server._registeredPrompts).map(([name, prompt]) => {
      const { argsSchema: schema } = prompt;
      return [
        name,
        { ...prompt, argsSchema: schema && standIn(() => core.store.lookUp(schema, sdk.input, name).json()) },
      ];
    });
    return listingOnly(server, 'prompts/list', Object.fromEntries(views) as Record<string, JsonObject>, stock);
  },
};

/** zod keeps the fields that it first converts, so an edit of a shape after its registration on 2.0.0 must not show. */
function fixFields(context: Context, schema: unknown, direction: Direction): void {
  try {
    if (schema && !(schema instanceof Pending && schema.fixFields())) lookUpListed(context, schema, direction);
  } catch {
    // The SDK ignores it too, until the list.
  }
}

const CHECKED = standIn(() => ({})) as JsonObject;

/** Gives the SDK's header scan nothing to read, unless the build has not checked the schema. */
class Unchecked {
  private readonly context: Context;
  private readonly schema: object;

  constructor(context: Context, schema: object) {
    this.context = context;
    this.schema = schema;
  }

  get '~standard'(): unknown {
    const converted = lookUpListed(this.context, this.schema, 'input');
    return (converted.origin === 'build' ? CHECKED : (standIn(() => converted.json()) as JsonObject))['~standard'];
  }
}
