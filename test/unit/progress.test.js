import { afterEach, expect, test, vi } from 'vitest';

afterEach(() => {
  vi.useRealTimers();
  vi.unstubAllGlobals();
  vi.unstubAllEnvs();
});

test.for([
  [1900, []],
  [2100, ['Reading… 2 s', '']],
])('a run of %i ms shows %j on a terminal', async ([milliseconds, expected]) => {
  vi.stubEnv('TERM', 'xterm');
  const { withProgress } = await import('../../src/report/terminal.ts');
  const lines = [];
  const stderr = { isTTY: true, write: text => lines.push(text.replace('\r\u001b[K', '')) };
  vi.useFakeTimers();
  vi.stubGlobal('process', { ...process, stderr });
  await withProgress(async onProgress => {
    onProgress('Reading');
    vi.advanceTimersByTime(milliseconds);
  });
  expect(lines).toEqual(expected);
});
