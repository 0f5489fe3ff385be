// SDK v1 builds an Ajv for each server, which is most of the cost of a server, and uses it only for elicitation.
import { isJsonObject, isPlainObject, type JsonObject } from '../json.js';
import type { SdkClass } from './members.js';

interface Validator {
  _ajv?: unknown;
  getValidator(schema: unknown): unknown;
}

interface LowLevelServer {
  _options?: JsonObject;
  _jsonSchemaValidator: Validator;
}

/** Each server still gets an Ajv of its own, since an Ajv keeps every schema that it has compiled. */
class LazyValidator implements Validator {
  Server: (new (info: JsonObject) => LowLevelServer) | undefined;
  private validator: Validator | undefined;

  get _ajv(): unknown {
    return this.built()._ajv;
  }

  getValidator(schema: unknown): unknown {
    return this.built().getValidator(schema);
  }

  /** The SDK's default, taken from a server that is made for it, so that nothing has to be imported. */
  private built(): Validator {
    return (this.validator ??= new this.Server!({})._jsonSchemaValidator);
  }
}

export function withLazyAjv(Base: SdkClass): SdkClass {
  return class extends Base {
    constructor(info: JsonObject, options?: JsonObject) {
      const isDefault =
        options === undefined || (isJsonObject(options) && isPlainObject(options) && !options.jsonSchemaValidator);
      const lazy = isDefault ? new LazyValidator() : undefined;
      super(info, lazy ? { ...options, jsonSchemaValidator: lazy } : options);
      const server = this.server as unknown as LowLevelServer | undefined;
      if (!lazy || !server) return;
      lazy.Server = server.constructor as LazyValidator['Server'];
      // The SDK reads some options only when it needs them, so it must see a later edit.
      server._options = options;
    }
  };
}
