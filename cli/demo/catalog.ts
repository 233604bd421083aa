// The invented games, hosts and players of `muster demo`.

export interface DemoGame {
  title: string;
  versions: string[];
  maps: string[];
  modes: string[];
  slots: number[];
  teams: string[];
  tags: string[];
}

export const GAMES: DemoGame[] = [
  {
    title: 'Harbor Siege',
    versions: ['2.4.1', '2.4.1', '2.4.0'],
    maps: ['Dockside', 'Dry Dock', 'Lighthouse', 'Container Yard', 'Old Town', 'Breakwater'],
    modes: ['Capture the Flag', 'Team Deathmatch', 'Domination'],
    slots: [16, 24, 32, 64],
    teams: ['Red', 'Blue'],
    tags: ['ranked', 'casual', 'hardcore', 'friendly-fire', 'fast-respawn', 'voice'],
  },
  {
    title: 'Frostfall',
    versions: ['0.19.3', '0.19.3', '0.20.0-beta'],
    maps: ['Northern Reach', 'Glacier Bay', 'Pinewood', 'The Shelf'],
    modes: ['Survival', 'Co-op', 'Creative'],
    slots: [8, 12, 20, 40],
    teams: [],
    tags: ['pve', 'pvp', 'modded', 'roleplay', 'weekly-wipe', 'beginners'],
  },
  {
    title: 'Apex Drift',
    versions: ['1.8.2'],
    maps: ['Coastal Run', 'Neon Loop', 'Alpine Pass', 'Salt Flats', 'Quarry'],
    modes: ['Circuit', 'Time Attack', 'Elimination'],
    slots: [8, 12, 16],
    teams: [],
    tags: ['no-contact', 'league', 'casual', 'night', 'stock-cars'],
  },
  {
    title: 'Orbital',
    versions: ['3.1.0', '3.0.7'],
    maps: ['Relay Station', 'Dark Side', 'Hangar 9', 'Asteroid Belt'],
    modes: ['Assault', 'King of the Hill', 'Payload'],
    slots: [10, 18, 24],
    teams: ['Crew', 'Boarders'],
    tags: ['low-gravity', 'ranked', 'instagib', 'modded', 'voice'],
  },
];

/** Each name is paired with the region of its servers. */
export const COMMUNITIES = [
  ['Night Owls', 'eu-west'],
  ['The Rusty Anchor', 'eu-west'],
  ['Cats & Dogs <EU>', 'eu-west'],
  ['Café Zürich', 'eu-central'],
  ['Feierabend Runde', 'eu-central'],
  ['Северный ветер', 'eu-east'],
  ['Fjord Folk', 'eu-north'],
  ['Sunday League', 'us-east'],
  ['Lunch Break Legends', 'us-east'],
  ['Maple Squad 🍁', 'us-east'],
  ['Dads After Dark', 'us-central'],
  ['Pacific Pixels', 'us-west'],
  ['Lag Free Zone ⚡', 'us-west'],
  ['Arena São Paulo', 'south-america'],
  ['Los Cóndores', 'south-america'],
  ['東京ナイト', 'asia'],
  ['서울 아레나', 'asia'],
  ['Lion City Gaming', 'asia'],
  ['صقور الخليج', 'middle-east'],
  ['Down Under Crew', 'oceania'],
] as const;

export const MOTTOS = ['24/7', 'All welcome', 'New players', 'Veterans', 'Map votes', 'Chill', 'No lag'];

export const HOUSE_RULES = [
  'Be kind in chat',
  'No spawn camping',
  'Help new players',
  'Idle players are kicked after five minutes',
  'Vote for the next map with !vote',
  'Teams are balanced between rounds',
];

export const COLORS = ['#E8833A', '#3AA0E8', '#4CB963', '#D6569B', '#9B7BEA'];

export const MODS = (
  'Better Maps,Quick Stack,Extra Skins,Night Vision,Weather Plus,Kill Feed,' +
  'Admin Tools,Big Backpacks,Ping Wheel,Photo Mode,Longer Days,Team Radio'
).split(',');

export const NICKNAMES = (
  'Falcon mossy Pixel NoScope Juniper tofu Blitz Kestrel Noodle Vex Ember quokka Rook Zephyr Biscuit ' +
  'Nova Gecko Mango Drifter Lumen ひかり Ёжик 번개 Señor_Lag Waffles Onyx Tundra Pebble Comet Fjäll'
).split(' ');
