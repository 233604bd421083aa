import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {Games} from '../../../server/model/games.ts';
import {loadSettings} from '../../../server/settings/load.ts';
import {renderSettings} from '../../../server/settings/template.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';

const config = join(scratchDirectory(), 'config.ini');

function load(text, env = {}) {
  writeFileSync(config, text);
  return loadSettings({config, env});
}

test('a section gives a game its names and rules', (t) => {
  const settings = load(`[ game  Harbor ]
names=Harbor Siege , Hafen
protocols=A2S, quake3
MAXSERVERS=20
origins=https://Play.example.com:443/, http://localhost:8080
quake3=Quake3Arena 68 71, Nexuiz 3`);
  t.like(settings.games, [
    {
      name: 'harbor',
      names: ['Harbor Siege', 'Hafen'],
      title: 'Harbor Siege',
      protocols: ['a2s', 'quake3'],
      maxServers: 20,
      origins: ['https://play.example.com', 'http://localhost:8080'],
      quake3: [
        {name: 'Quake3Arena', protocols: [68, 71]},
        {name: 'Nexuiz', protocols: [3]},
      ],
    },
  ]);
  const games = new Games(settings);
  t.deepEqual(
    ['HARBOR siege', 'hafen', 'harbor', undefined].map((value) => games.of(value)?.name),
    ['harbor', 'harbor', undefined, undefined],
  );
});

test('a section with no keys is a game, with the Join link of [WEB]', (t) => {
  t.like(load('[GAME kart]\n[WEB]\njoinUrl=steam://connect/{address}').games, [
    {name: 'kart', names: ['kart'], title: 'kart', joinUrl: 'steam://connect/{address}', keyRequired: false},
  ]);
});

test("variables override a game's keys, and add games", (t) => {
  const {games} = load('[GAME red-fox]\nmaxServers=5\ntitle=Fox', {
    MUSTER_GAME_RED_FOX_MAX_SERVERS: '7',
    MUSTER_GAME_BLUE_JAY_KEY_REQUIRED: 'yes',
    MUSTER_GAME_SERVER_ADDRESS: 'meant for something else',
  });
  t.like(games, [
    {name: 'red-fox', maxServers: 7, title: 'Fox'},
    {name: 'blue-jay', keyRequired: true},
  ]);
  t.is(games.length, 2);
});

test('the example in the commented file loads once its semicolons are removed', (t) => {
  t.like(load(renderSettings({}).replace(/^;(?=\S)/gm, '')).games, [{name: 'my-game'}]);
});

for (const [text, message, env] of [
  ['[GAME]', /line 1: a game's section needs a name/],
  ['[GAME ../etc]', /needs a name of up to 32 letters/],
  ['[GAME Harbor Siege]', /such as \[GAME harbor-siege\]/],
  ['[GAME list]', /needs another name/],
  ['[GAMES a]\ntitle=A', /nearest valid one is \[GAME name\]$/],
  ['[GAME a]\nmaxServer=1', /nearest valid one is \[GAME a\] maxServers$/],
  ['[GAME a]\nprotocols=gopher', /\[GAME a\] protocols must be .*one of dqp/],
  ['[GAME a]\norigins=https://a.example/play', /origins must be .*no path/],
  ['[GAME a]\norigins=https://*.example', /origins must be/],
  ['[GAME a]\nquake3=Quake3Arena', /quake3 must be .*protocol numbers/],
  ['[GAME a]\n[GAME b]\nnames=A', /\[GAME a\] and \[GAME b\] both have "a" in names/],
  ['[GAME a]\nquake3=Q 1 2\n[GAME b]\nquake3=Q 2', /both have "Q 2" in quake3/],
  ['[GAME a]\nquake3=Q 1\nkeyRequired=on', /cannot send a key/],
  ['[GAME a]\nquake3=Q 1\nprotocols=a2s', /must include quake3/],
  ['[SERVER]\notherGames=false', /nothing could be listed/],
  ['[GAME a]', /nearest valid one is MUSTER_GAME_A_TITLE$/, {MUSTER_GAME_A_TITEL: 'A'}],
]) {
  test(`${JSON.stringify(env ?? text)} is refused by name`, (t) => {
    t.throws(() => load(text, env), {code: 'bad_setting', message});
  });
}
