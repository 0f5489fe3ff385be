// What each of zod's functions and methods does with its arguments, read from the source of zod 3.25 and 4.6.
// A name that is not here has no signature, and whoever asks must refuse it: a plugin may have added it.

export type ZodMajor = 3 | 4;

export type ArgumentUse =
  /** Holds on to the value without looking inside: a schema, a bound, a text, a regular expression. */
  | 'keeps'
  /** Holds on to a raw shape, an array or an enum object, and may read it at any later time. */
  | 'keeps-container'
  /** Reads a message, a mask or an options object at once. Functions in it are called on each parse. */
  | 'copies'
  /** Calls the function on each parse. What a transform returns goes to the handler. */
  | 'calls'
  /** Calls the function for a schema, and zod 4 remembers the result. */
  | 'calls-once'
  /** Hands the value to the handler when the input has none; see `copiesDefault`. A function is called for it. */
  | 'defaults'
  /** Hands the very value to the handler when the input is invalid. A function is called for it. */
  | 'catches'
  /** Puts the object in the global registry under the new schema, and under its `id` if it has one. */
  | 'registers'
  /** Changes the argument itself. */
  | 'edits';

export interface Signature {
  /** By position. Any further argument is a message or an options object, which is copied. */
  uses: readonly ArgumentUse[];
  /** `new`: a schema or a check that did not exist. `existing`: the receiver, or a schema inside it. */
  gives: 'new' | 'existing' | 'data';
  /** Set if only one major version has it. */
  only?: ZodMajor;
  /**
   * Whether parsing with the result builds a new array or object: `always`, or just `as-receiver` does. Zod 3 copies a
   * default in no other way.
   */
  rebuilds?: 'always' | 'as-receiver';
  /** Set if building cannot throw whatever is given, `undefined` included. */
  takesAnything?: boolean;
  editsReceiver?: boolean;
}

type Row = [names: string, uses: ArgumentUse[], traits?: Partial<Signature>];

const V3 = { only: 3 } as const;
const V4 = { only: 4 } as const;
const REBUILDS = { rebuilds: 'always' } as const;
const LENIENT = { takesAnything: true } as const;
const AS_RECEIVER = { rebuilds: 'as-receiver' } as const;

const FUNCTIONS = tableOf([
  ['any bigint boolean date nan never null number string symbol undefined unknown void', []],
  ['coerce.bigint coerce.boolean coerce.date coerce.number coerce.string', []],
  ['oboolean onumber ostring', [], V3],
  [
    `base64 base64url cidrv4 cidrv6 creditCard cuid cuid2 currencyCode e164 email emoji file float32 float64 guid hash hex
     hostname httpUrl iban int int32 int64 ipv4 ipv6 iso.date iso.datetime iso.duration iso.time json jwt ksuid mac nanoid
     stringbool uint32 uint64 ulid url uuid uuidv4 uuidv6 uuidv7 xid`,
    [],
    V4,
  ],
  [
    'lowercase negative nonnegative nonpositive normalize positive slugify toLowerCase toUpperCase trim uppercase',
    [],
    V4,
  ],
  [
    `describe endsWith gt gte includes length lt lte maximum maxLength maxSize minimum minLength minSize multipleOf regex
     size startsWith exactOptional keyof nonoptional nullish readonly success`,
    ['keeps'],
    V4,
  ],
  ['instanceof nullable optional promise set', ['keeps'], LENIENT],
  ['array', ['keeps'], { ...REBUILDS, ...LENIENT }],
  ['record', ['keeps', 'keeps'], REBUILDS],
  ['intersection map', ['keeps', 'keeps']],
  ['pipeline', ['keeps', 'keeps'], V3],
  ['catchall looseRecord merge partialRecord pipe', ['keeps', 'keeps'], V4],
  ['enum literal nativeEnum union', ['keeps-container']],
  ['object strictObject', ['keeps-container'], REBUILDS],
  ['tuple', ['keeps-container', 'keeps']],
  ['looseObject mime templateLiteral xor', ['keeps-container'], V4],
  ['discriminatedUnion', ['keeps', 'keeps-container']],
  ['extend safeExtend', ['keeps', 'keeps-container'], V4],
  ['omit partial pick required', ['keeps', 'copies'], V4],
  ['custom', ['calls']],
  ['preprocess', ['calls', 'keeps']],
  ['check overwrite refine superRefine transform', ['calls'], V4],
  ['stringFormat', ['keeps', 'calls'], V4],
  ['codec', ['keeps', 'keeps', 'copies'], V4],
  ['lazy', ['calls-once']],
  ['_default prefault', ['keeps', 'defaults'], V4],
  ['catch', ['keeps', 'catches'], V4],
  ['meta', ['registers'], V4],
  [
    'decode decodeAsync encode encodeAsync parse parseAsync safeParse safeParseAsync toJSONSchema',
    [],
    { gives: 'data' },
  ],
]);

const METHODS = tableOf([
  [
    `base64 base64url cuid cuid2 date datetime duration email emoji int jwt keyof nanoid negative nonnegative
     nonpositive positive readonly safe time toLowerCase toUpperCase trim ulid url uuid`,
    [],
  ],
  ['nonempty nullable nullish omit optional partial passthrough pick required strict strip', [], AS_RECEIVER],
  ['array', [], REBUILDS],
  ['exclude extract', ['copies']],
  ['cidr deepPartial ip nonstrict promise', [], V3],
  [
    `cidrv4 cidrv6 e164 exactOptional exactPartial guid ipv4 ipv6 ksuid loose lowercase nonoptional normalize slugify
     uppercase uuidv4 uuidv6 uuidv7 xid`,
    [],
    V4,
  ],
  ['and catchall endsWith includes multipleOf or pipe regex rest size startsWith step', ['keeps']],
  ['gt gte lt lte', ['keeps'], LENIENT],
  ['merge', ['keeps'], AS_RECEIVER],
  // Zod 4's `describe` uses the registry too, but under the new schema alone, which nobody else holds.
  ['describe length max min', ['keeps'], { ...AS_RECEIVER, ...LENIENT }],
  ['extend', ['keeps-container'], AS_RECEIVER],
  ['augment', ['keeps-container'], V3],
  ['mime safeExtend', ['keeps-container'], V4],
  ['setKey', ['keeps', 'keeps'], V3],
  ['refine superRefine transform', ['calls']],
  ['refinement', ['calls'], V3],
  ['check overwrite with', ['calls'], V4],
  ['default', ['defaults']],
  ['prefault', ['defaults'], V4],
  ['catch', ['catches']],
  ['meta', ['registers'], V4],
  ['brand finite removeCatch removeDefault unwrap', [], { gives: 'existing' }],
  ['innerType sourceType', [], { ...V3, gives: 'existing' }],
  ['register', ['edits', 'registers'], { ...V4, gives: 'existing', editsReceiver: true }],
  [
    `decode decodeAsync encode encodeAsync isNullable isOptional parse parseAsync safeDecode safeDecodeAsync safeEncode
     safeEncodeAsync safeParse safeParseAsync spa toJSONSchema validate validateAsync`,
    [],
    { gives: 'data' },
  ],
]);

/** The properties of a schema that hold a primitive. Any other may lead to something that the schema shares. */
export const PRIMITIVE_PROPERTIES = new Set(
  'description discriminator format isFinite isInt maxLength maxValue minLength minValue type typeName'.split(' '),
);

/** Under these names a module of zod exports itself again. */
const SELF_EXPORTS = new Set(['z', 'default']);

function tableOf(rows: Row[]): ReadonlyMap<string, Signature> {
  return new Map(
    rows.flatMap(([names, uses, traits]) =>
      names.split(/\s+/).map((name): [string, Signature] => [name, { uses, gives: 'new', ...traits }]),
    ),
  );
}

/** The name of a member of a zod module, such as `iso.date` for the path `['z', 'iso', 'date']`. */
export function zodMemberName(path: string[]): string {
  return path.slice(path.findIndex(name => !SELF_EXPORTS.has(name))).join('.');
}

/** Without `major`, a name of either version will do. */
export function zodFunction(path: string[], major?: ZodMajor): Signature | undefined {
  return inMajor(FUNCTIONS.get(zodMemberName(path)), major);
}

export function zodMethod(name: string, major?: ZodMajor): Signature | undefined {
  return inMajor(METHODS.get(name), major);
}

function inMajor(signature: Signature | undefined, major: ZodMajor | undefined): Signature | undefined {
  return major && signature?.only && signature.only !== major ? undefined : signature;
}

export function argumentUse({ uses }: Signature, index: number): ArgumentUse {
  return uses[index] ?? 'copies';
}

/** Every name in the table, so that a test can hold it against the installed zod. */
export const ZOD_NAMES = { functions: [...FUNCTIONS.keys()], methods: [...METHODS.keys()] };
