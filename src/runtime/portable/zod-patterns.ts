// The patterns that zod 4 writes beside a standard format when it is given no options. Any other pattern is the user's.
const { raw } = String;

const hex = (count: number): string => `[0-9a-fA-F]{${count}}`;
const UUID = `${hex(8)}-${hex(4)}-[1-8]${hex(3)}-[89abAB]${hex(3)}-${hex(12)}|00000000-0000-0000-0000-000000000000`;
const DATE = raw`(?:(?:\d\d[2468][048]|\d\d[13579][26]|\d\d0[48]|[02468][048]00|[13579][26]00)-02-29|\d{4}-(?:(?:0[13578]|1[02])-(?:0[1-9]|[12]\d|3[01])|(?:0[469]|11)-(?:0[1-9]|[12]\d|30)|(?:02)-(?:0[1-9]|1\d|2[0-8])))`;
const MINUTE = raw`(?:[01]\d|2[0-3]):[0-5]\d`;
const SECOND = raw`:[0-5]\d(?:\.\d+)?`;
const OCTET = '(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9][0-9]|[0-9])';
const GROUP = '[0-9a-fA-F]{1,4}';
const groups = (before: number): string => `(${GROUP}:){1,${before}}(:${GROUP}){1,${7 - before}}`;

const PATTERNS: Record<string, string[]> = {
  email: [
    raw`(?:[A-Za-z0-9_'+\-]+\.)*[A-Za-z0-9_'+\-]*[A-Za-z0-9_+-]@(?:[A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}`,
    raw`(?!\.)(?!.*\.\.)([A-Za-z0-9_'+\-\.]*)[A-Za-z0-9_+-]@([A-Za-z0-9][A-Za-z0-9\-]*\.)+[A-Za-z]{2,}`,
  ],
  uuid: [`(${UUID})`, `(${UUID}|ffffffff-ffff-ffff-ffff-ffffffffffff)`, `(${[8, 4, 4, 4, 12].map(hex).join('-')})`],
  date: [DATE],
  'date-time': [SECOND, `(?:${SECOND})?`].flatMap(second =>
    ['Z', `Z|([+-]${MINUTE})`, raw`Z|([+-]\d{2}:\d{2})`].map(zone => `${DATE}T(?:${MINUTE}${second}(?:${zone}))`),
  ),
  duration: [raw`P(?:(\d+W)|(?!.*W)(?=\d|T\d)(\d+Y)?(\d+M)?(\d+D)?(T(?=\d)(\d+H)?(\d+M)?(\d+([.,]\d+)?S)?)?)`],
  hostname: [
    raw`(?=.{1,253}\.?$)[a-zA-Z0-9](?:[a-zA-Z0-9-]{0,61}[a-zA-Z0-9])?(?:\.[a-zA-Z0-9](?:[-0-9a-zA-Z]{0,61}[0-9a-zA-Z])?)*\.?`,
  ],
  ipv4: [raw`(?:${OCTET}\.){3}${OCTET}`],
  ipv6: [
    `((${GROUP}:){7}${GROUP}|(${GROUP}:){1,7}:|(${GROUP}:){1,6}:${GROUP}|${[5, 4, 3, 2].map(groups).join('|')}|${GROUP}:((:${GROUP}){1,6})|:((:${GROUP}){1,7}|:))`,
  ],
};

export function isZodPattern(format: unknown, pattern: unknown): boolean {
  const known = typeof format === 'string' && PATTERNS[format];
  return Array.isArray(known) && known.some(body => pattern === `^${body}$`);
}
