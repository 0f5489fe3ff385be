import { removeKeyword } from '../fixes/unsafe.js';
import { checkHeaders, HEADER_KEY } from '../headers.js';
import { defineRule, words } from '../rule.js';

const SECRET =
  /\b(password|passwd|passphrase|secret|credentials?|authorization|bearer|jwt|cookie|apikey)\b|\b(api|access|private|license|signing|encryption|auth) key\b/;
const TOKEN = /(?<!\b(page|next|continuation|pagination|progress|idempotency|sync) )\btoken$/;
const PERSONAL =
  /\b(ssn|social security|passport|credit card|card number|cvv|iban|date of birth)\b|\b(e ?mail( address)?|phone( number)?)$/;

export const headerSensitive = defineRule({
  name: 'header-sensitive',
  level: 'warning',
  description: 'A secret or personal data is copied into a header.',
  help: 'Proxies see and log headers. Remove the annotation.',
  each: subject =>
    checkHeaders(
      subject,
      ({ schema, fields }, header) => {
        const names = [fields.at(-1) ?? '', String(header)].map(words);
        const isSecret = schema.format === 'password' || names.some(name => SECRET.test(name) || TOKEN.test(name));
        const isPersonal = schema.format === 'email' || names.some(name => PERSONAL.test(name));
        if (!isSecret && !isPersonal) return undefined;
        const what = isSecret ? 'a secret' : 'personal data';
        return `This looks like ${what}, and x-mcp-header copies it into a header that proxies see and log. Remove the annotation.`;
      },
      code => removeKeyword(code, HEADER_KEY),
    ),
});
