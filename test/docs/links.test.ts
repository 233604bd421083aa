import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import test from 'ava';

const root = join(import.meta.dirname, '../..');
const manual = readdirSync(join(root, 'docs'))
  .filter((name) => name.endsWith('.md'))
  .map((name) => `docs/${name}`);

const proseOf = (page) => readFileSync(join(root, page), 'utf8').replace(/^ *```.*?^ *```$/gms, '');

/** The anchors that GitHub makes from a page's headings. */
const anchorsOf = (page) =>
  [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

const linksOf = (page) =>
  [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].map(([text, path, anchor]) => ({
    text,
    target: path ? join(dirname(page), path) : page,
    anchor,
  }));

test('every relative link leads to a file, and to a heading that it has', (t) => {
  const broken = ['README.md', 'CHANGELOG.md', 'test/engines/README.md', ...manual].flatMap((page) =>
    linksOf(page)
      .filter(
        ({target, anchor}) =>
          !existsSync(join(root, target)) || (anchor && !anchorsOf(target).includes(anchor)),
      )
      .map(({text}) => `${page}: ${text}`),
  );
  t.deepEqual(broken, []);
});

test('the README links to every page', (t) => {
  const linked = linksOf('README.md').map(({target}) => target);
  t.deepEqual(
    manual.filter((page) => !linked.includes(join(page))),
    [],
  );
});
