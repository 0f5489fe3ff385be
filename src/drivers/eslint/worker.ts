// The thread in which the plugin's analyzers live. It does not keep ESLint alive.
import { runAsWorker } from 'synckit';
import { answer } from './findings.js';

runAsWorker(answer);
