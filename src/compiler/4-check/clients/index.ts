import type { Config } from '../../../project/config.js';
import { claude } from './claude.js';
import type { Client } from './client.js';
import { gemini } from './gemini.js';
import { openai } from './openai.js';
import { vscode } from './vscode.js';

export const CLIENTS: Record<Config['clients'][number], Client> = { claude, openai, gemini, vscode };
