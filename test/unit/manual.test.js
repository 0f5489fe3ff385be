import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { marked } from 'marked';
import { globSync } from 'tinyglobby';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const pages = globSync(['*.md', 'docs/*.md'], { cwd: root });

function tokensOf(page, type) {
  const found = [];
  void marked.walkTokens(marked.lexer(fs.readFileSync(path.join(root, page), 'utf8')), token => {
    if (token.type === type) found.push(token);
  });
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w -]/g, '')
    .replaceAll(' ', '-');

test('every link in the manual leads to a file and a heading', () => {
  const broken = pages.flatMap(page =>
    tokensOf(page, 'link')
      .filter(({ href }) => {
        const [file, anchor] = href.split('#');
        const target = file ? path.join(path.dirname(page), file) : page;
        if (/^https?:/.test(href)) return false;
        if (!fs.existsSync(path.join(root, target))) return true;
        return anchor && !tokensOf(target, 'heading').map(anchorOf).includes(anchor);
      })
      .map(({ href }) => `${page}: ${href}`),
  );
  expect(broken).toEqual([]);
});

test('the README links to every page', () => {
  const linked = tokensOf('README.md', 'link').map(({ href }) => href);
  expect(pages.filter(page => page !== 'README.md' && !linked.includes(page))).toEqual([]);
});
