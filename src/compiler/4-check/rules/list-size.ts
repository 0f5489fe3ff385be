import * as z from 'zod';
import { bytesOf } from '../../../contract/sizes.js';
import { MEGABYTE } from '../../../model/limits.js';
import { defineRule } from '../rule.js';
import { overflow } from '../running-total.js';

const HELP = 'Merge tools, or let users turn groups of them on.';

export const listSize = defineRule({
  name: 'list-size',
  level: 'warning',
  description: 'A server lists more tools, or more bytes of input schemas, than some clients take.',
  help: `VS Code sends a model at most 128 tools. ${HELP}`,
  options: z.strictObject({
    maxTools: z.int().positive().default(128).describe('The most tools.'),
    maxBytes: z.int().positive().default(MEGABYTE).describe('The most bytes of all input schemas.'),
  }),
  server(tools, { options: { maxTools, maxBytes } }) {
    const count = overflow(tools, maxTools, () => 1);
    const bytes = overflow(tools, maxBytes, tool => bytesOf(tool.json('input') ?? {}));
    return [
      count && {
        about: count.about,
        message: `With this tool the server passes ${maxTools} tools, which is the most that clients such as VS Code take. It has up to ${count.total}. ${HELP}`,
      },
      bytes && {
        about: bytes.about,
        message: `With this tool the server's input schemas pass ${maxBytes} bytes, which some clients refuse. They have ${bytes.total} in all. ${HELP}`,
      },
    ].filter(finding => finding !== undefined);
  },
});
