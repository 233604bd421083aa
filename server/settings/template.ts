import {KNOWN, knownOfGame} from './known.ts';

const HEADING = `; Muster's settings. A change takes effect at the next start.
; A variable such as MUSTER_DATABASE_URL overrides a key. Relative paths start at this file's folder.
`;

/** A commented `config.ini` with every key: at its default, unless `values` has one for its label. */
export function renderSettings(values: Record<string, string>): string {
  const sections = [...Map.groupBy(KNOWN, ({section}) => section)].map(([section, keys]) => {
    const entries = keys.map(
      (known) => `; ${known.help}\n${known.key}=${values[known.label] ?? known.default}\n`,
    );
    return `[${section}]\n${entries.join('\n')}`;
  });
  return [HEADING, ...sections, exampleGame()].join('\n');
}

function exampleGame(): string {
  const entries = knownOfGame('my-game').map((known) => `; ${known.help}\n;${known.key}=${known.default}\n`);
  const heading =
    '; A section like this one gives a game its own list, page and rules, below /games/my-game.';
  return `${heading}\n;[GAME my-game]\n${entries.join('\n')}`;
}
