// Decides how much of a registration is done at once.
//
// The first tool of each name goes through the SDK, so that its checks run and its warnings show. When the name comes
// again, as it does on each request of a stateless server, the tool is announced now and made on its first use.
import type { Overrides } from './context.js';
import { LazyTool } from './lazy-tool.js';
import { hasExpectedFields, INPUT_ARGUMENT, OUTPUT_ARGUMENT } from './members.js';
import { Pending } from './pending.js';

export const registration: Overrides = (context, base) => ({
  _createRegisteredTool(...args) {
    const { core, layout, line, stock } = context;
    const name = args[0] as string;
    const create = base._createRegisteredTool;
    const isStock = create === stock._createRegisteredTool && core.store.mode !== 'off';
    const cannotFail = isStock && line.prepareTool(context, this, args);

    if (cannotFail && layout && core.toolNames.get(name)) {
      line.whenPostponed?.(context, args);
      const { handle } = new LazyTool(context, this, args);
      this._registeredTools[name] = handle;
      this.setToolRequestHandlers();
      this.sendToolListChanged();
      return handle;
    }

    const tool = line.createTool(context, create, this, args);
    const isFiled = hasExpectedFields(this) && this._registeredTools[name] === tool;
    if (isFiled && typeof name === 'string') core.toolNames.set(name, true, name.length);
    if (!(args[INPUT_ARGUMENT] instanceof Pending || args[OUTPUT_ARGUMENT] instanceof Pending)) return tool;
    const { handle } = new LazyTool(context, this, args, tool);
    if (isFiled) return (this._registeredTools[name] = handle);
    // An SDK that keeps its tools elsewhere holds no proxy, so the schemas are built now.
    return Object.assign(tool, { inputSchema: handle.inputSchema, outputSchema: handle.outputSchema });
  },
});
