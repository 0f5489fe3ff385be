// Invented values for a program's settings. Each address is under `.invalid`, which no name server resolves.

const ADDRESS = 'https://example.invalid';
const DATABASES: [name: RegExp, scheme: string][] = [
  [/MONGO/, 'mongodb'],
  [/REDIS/, 'redis'],
  [/MYSQL|MARIA/, 'mysql'],
  [/NEO4J/, 'bolt'],
  [/POSTGRES|^PG|DATABASE|(^|_)DB_/, 'postgresql'],
];
const BY_ENDING: [name: RegExp, value: string][] = [
  [/(URL|URI|ENDPOINT|DSN|ORIGIN|_BASE)$/, ADDRESS],
  [/(HOST|HOSTNAME|DOMAIN|SERVER)$/, 'example.invalid'],
  [/E_?MAIL(_ADDRESS)?$/, 'fake@example.invalid'],
  [/(DIR|DIRECTORY|DIRECTORIES|FOLDER|PATH|ROOT)$/, '.'],
  [/TRANSPORT(_TYPE|_MODE)?$/, 'stdio'],
  [/PORT$/, '49152'],
  [/REGION$/, 'us-east-1'],
];
/** Forms that a check of a setting often asks for. */
const OTHER_FORMS = ['f'.repeat(64), ADDRESS, '1', '00000000-0000-4000-8000-000000000000', '{}'];

/** `--api-url` and `apiUrl` are read as `API_URL`. */
function asVariable(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/\W+/g, '_')
    .toUpperCase();
}

/** The values to try in turn. `complaint` is what the program said, which may name the prefix that it wants. */
export function valuesFor(setting: string, complaint: string): string[] {
  const name = asVariable(setting);
  const scheme = /(URL|URI|DSN|CONNECTION(_STRING)?)$/.test(name) && DATABASES.find(([kind]) => kind.test(name))?.[1];
  const likeliest = scheme
    ? `${scheme}://fake:fake@example.invalid/fake`
    : (BY_ENDING.find(([ending]) => ending.test(name))?.[1] ?? 'fake');
  const prefix = /(?:start|begin)s?(?:ing)? with:? ["'`]?([\w.-]*[_.-])/i.exec(complaint)?.[1];
  return [...new Set([likeliest, ...(prefix ? [prefix + 'f'.repeat(40)] : []), ...OTHER_FORMS])];
}

export function isCredential(variable: string): boolean {
  return /(KEY|TOKEN|SECRET|PASSWORD|_PAT)$/.test(variable);
}

/** Whether a server is likely to insist on it. Libraries look for many variables that only tune them. */
export function isLikelyRequired(variable: string): boolean {
  if (/^(NODE|npm|OTEL|TSX|ESBUILD|DOTENV|UNDICI|XDG|SENTRY_(DSN|SPOTLIGHT))|PROXY/i.test(variable)) return false;
  return (
    isCredential(variable) || /(URL|URI|ENDPOINT|HOST|DOMAIN|_ID|USER(NAME)?|EMAIL|CONNECTION_STRING)$/.test(variable)
  );
}
