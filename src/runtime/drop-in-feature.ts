import { directConverter } from './drop-ins/direct.js';
import { createDropIns } from './drop-ins/index.js';
import type { Feature } from './sdk/context.js';

/** Answers the converters that a project calls itself from the store. */
export const dropIns: Feature = ({ store }) =>
  createDropIns((kind, convert, schema, options) => {
    const name = `a call of ${kind}`;
    const converter = directConverter(kind, convert, options);
    // zod also converts a whole registry, whose contents may change.
    if (converter && !('_idmap' in schema)) return store.lookUp(schema, converter, name).json()!;
    store.reportMiss(name);
    return convert(schema, options);
  });
