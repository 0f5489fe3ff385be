/** The methods of zod 3's and zod 4's schemas. Any other was added by a plugin, at a moment that cannot be known. */
export const ZOD_METHODS = new Set(
  `and apply args array augment base64 base64url brand catch catchall check cidr cidrv4 cidrv6 clone cuid cuid2 date
   datetime decode decodeAsync deepPartial default describe duration e164 email emoji encode encodeAsync endsWith
   exactOptional exactPartial exclude extend extract finite gt gte guid implement implementAsync includes innerType input
   int ip ipv4 ipv6 isNullable isOptional jwt keyof ksuid length loose lowercase lt lte max merge meta mime min multipleOf
   nanoid negative nonempty nonnegative nonoptional nonpositive nonstrict normalize nullable nullish omit optional or
   output overwrite parameters parse parseAsync partial passthrough pick pipe positive prefault promise readonly refine
   refinement regex register removeCatch removeDefault required rest returnType returns safe safeDecode safeDecodeAsync
   safeEncode safeEncodeAsync safeExtend safeParse safeParseAsync setKey setLimit size slugify sourceType spa startsWith
   step strict strictImplement strip superRefine time toJSONSchema toLowerCase toUpperCase transform trim ulid unwrap
   uppercase url uuid uuidv4 uuidv6 uuidv7 validate validateAsync with xid`.split(/\s+/),
);
