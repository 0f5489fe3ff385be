// No test runs on Windows itself. These run the code that handles paths and processes with its `path` module.
import { expect, test, vi } from 'vitest';
import { defaultOutDir } from '../../src/project/generated/default-out-dir.ts';
import { ancestors, isDependency, isInside, isRelative, relativePath } from '../../src/project/paths.ts';
import { killGroup } from '../../src/project/platform.ts';

vi.mock('node:path', async original => ({ default: (await original()).win32 }));

test('a path in a report has forward slashes', () => {
  expect(relativePath('C:\\app', 'C:\\app\\src\\my tools\\a.ts')).toBe('src/my tools/a.ts');
  expect(relativePath('c:\\app\\src', 'C:\\app\\lib\\a.ts')).toBe('../lib/a.ts');
  expect(relativePath('C:\\app', 'D:\\lib\\a.ts')).toBe('D:/lib/a.ts');
});

test.each([
  ['C:\\app', 'C:\\app\\a.ts', true],
  ['C:\\', 'C:\\a.ts', true],
  ['\\\\host\\share\\app', '\\\\host\\share\\app\\a.ts', true],
  ['C:\\app', 'C:\\application\\a.ts', false],
  ['C:\\app', 'D:\\app\\a.ts', false],
])('whether %s holds %s is %s', (folder, file, expected) => {
  expect(isInside(folder, file)).toBe(expected);
});

test('the search upwards ends at a drive or a share', () => {
  expect(ancestors('C:\\app\\src')).toEqual(['C:\\app\\src', 'C:\\app', 'C:\\']);
  expect(ancestors('\\\\host\\share\\app')).toEqual(['\\\\host\\share\\app', '\\\\host\\share\\']);
});

test('dependencies and paths are told from sources and packages', () => {
  expect(['C:\\app\\node_modules\\zod\\a.js', 'C:\\app\\my_node_modules\\a.js'].map(isDependency)).toEqual([
    true,
    false,
  ]);
  expect(['./a.js', 'C:\\app\\a.js', 'C:/app/a.js', 'zod/v4'].map(isRelative)).toEqual([true, true, true, false]);
});

test('the generated folder goes beside the sources', () => {
  expect(defaultOutDir('C:\\app', ['C:\\app\\lib\\a.ts', 'C:\\app\\lib\\tools\\b.ts'])).toBe('C:\\app\\lib\\mcp-aot');
});

test('a child is ended by its own id, since there are no process groups', ({ onTestFinished }) => {
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  onTestFinished(() => kill.mockRestore());
  killGroup(1234);
  expect(kill.mock.calls).toEqual([[1234, 'SIGKILL']]);
});
