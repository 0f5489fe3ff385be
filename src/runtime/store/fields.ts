export type Shape = Record<string, object>;

/** The fields of a shape at one moment. */
export interface Fields {
  keys: string[];
  values: object[];
}

/** Undefined for a schema that is no object. */
export function shapeOf(schema: object): Shape | undefined {
  return (schema as { shape?: Shape }).shape;
}

export function fieldsOf(shape: Shape): Fields {
  return { keys: Object.keys(shape), values: Object.values(shape) };
}

/** This runs for each tool of each request, so it allocates nothing. */
export function hasFields(shape: Shape, { keys, values }: Fields): boolean {
  let index = 0;
  for (const key in shape) if (key !== keys[index] || shape[key] !== values[index++]) return false;
  return index === keys.length;
}
