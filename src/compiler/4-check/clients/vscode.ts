import type { Client } from './client.js';

/** What VS Code is known to refuse is reported for everyone, by `array-items`, `enum-duplicate` and `list-size`. */
export const vscode: Client = { title: 'VS Code', claims: [] };
