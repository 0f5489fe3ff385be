import { ADD_ENTRY, type Reason } from '../../model/catalog.js';

export const VARIES: Reason = {
  cause: 'its JSON differs from one run to the next, as a value from the clock or a path on this machine makes it',
  remedy: 'Fill that value in the handler instead.',
};

export function notEvaluated(cause: string): Reason {
  return { cause, remedy: ADD_ENTRY };
}

export function readsEnvironment(expression: string): Reason {
  return {
    cause: `it reads ${expression}, and was compiled only for an empty environment`,
    remedy: 'Name an entry for each configuration that you deploy.',
  };
}

export function noFingerprint(isZod: boolean): Reason {
  return {
    cause: isZod
      ? 'it holds a value or a schema class that cannot be compared with the build'
      : 'only zod schemas are compiled',
    remedy: 'Keep it in a module constant, so that it is converted once per process.',
  };
}

export const OPAQUE_OPTIONS: Reason = {
  cause: 'its options hold a function, a schema, a registry or the openAi target',
  remedy: 'Pass plain options, and edit the result instead.',
};

export const NOT_PLAIN_JSON: Reason = {
  cause: 'its result holds a value that JSON cannot, such as a date',
  remedy: 'Write that value as a string or a number.',
};

export const UNSUPPORTED_SDK: Reason = {
  cause: 'this version of the SDK is not supported',
  remedy: 'Use @modelcontextprotocol/sdk 1.29 or later, or @modelcontextprotocol/server 2.',
};

export const CONVERTED_ELSEWHERE: Reason = {
  cause: 'a dependency converts it and lists it, without McpServer',
  remedy: "It was checked, but only the project's own calls can be compiled.",
};
