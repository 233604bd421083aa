import {readFileSync} from 'node:fs';
import test from 'ava';
import {KNOWN, knownOfGame} from '../../../server/settings/known.ts';

test('the tables of docs/settings.md are those of the definitions', (t) => {
  const page = readFileSync(new URL('../../../docs/settings.md', import.meta.url), 'utf8');
  const expected = [...Map.groupBy([...KNOWN, ...knownOfGame('name')], ({section}) => section)].flatMap(
    ([section, keys]) => [
      `## [${section}]`,
      ...keys.map(({key, default: value, help}) => `| \`${key}\` | ${value && `\`${value}\` `}| ${help} |`),
    ],
  );
  t.deepEqual(page.slice(page.indexOf('## [')).match(/^(## \[|\| `).*/gm), expected);
});
