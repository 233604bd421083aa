import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {openCountries} from '../../../server/access/countries.ts';
import {startMaster} from '../../helpers/master.ts';
import {scratchDirectory} from '../../helpers/scratch.ts';
import {makeMmdb} from './mmdb.ts';

function fileWith(bytes) {
  const path = join(scratchDirectory(), 'countries.mmdb');
  writeFileSync(path, bytes);
  return path;
}

test('entries get their Country from nested and flat records alike', async (t) => {
  const geoipFile = fileWith(
    makeMmdb({
      '203.0.113.0/25': {country: {iso_code: 'SE', names: {en: 'Sweden'}}},
      '198.51.100.0/24': {country_code: 'br'},
      '2001:db8::/32': {country_code: 'JP'},
      '192.0.2.0/24': {country_code: '<b>'},
    }),
  );
  // No checker runs, so nothing is sent to these addresses.
  const master = await startMaster(t, {roles: ['api', 'publisher'], server: {geoipFile}});
  const expected = {
    '203.0.113.5': 'SE',
    '198.51.100.5': 'BR',
    '2001:db8::5': 'JP',
    '203.0.113.200': undefined,
    '192.0.2.5': undefined,
  };
  for (const ip of Object.keys(expected))
    await master.post({Port: 1, Name: 'A'}, {headers: {'X-Real-IP': ip}});
  const servers = await master.listed((all) => all.length === 5 && all);
  t.deepEqual(Object.fromEntries(servers.map(({IP, Country}) => [IP, Country])), expected);
  t.is(
    (await master.post({Port: 1, Name: 'A', Country: 'SE'})).status,
    400,
    'a server cannot choose its own',
  );
});

test('a file of IPv4 alone says nothing of IPv6', async (t) => {
  const countryOf = await openCountries(fileWith(makeMmdb({'32.1.0.0/16': {country_code: 'US'}}, 4)));
  t.deepEqual(['32.1.13.184', '2001:db8::1'].map(countryOf), ['US', undefined]);
});

test('a damaged record costs a server its Country, not its place', async (t) => {
  const bytes = makeMmdb({'203.0.113.0/24': {country_code: 'SE'}});
  const record = bytes.indexOf('country_code') - 2;
  const countryOf = await openCountries(fileWith(bytes.fill(0, record, record + 2)));
  t.is(countryOf('203.0.113.5'), undefined);
});

test('any other file is refused by the name of its setting', async (t) => {
  for (const path of [fileWith('ip,country\n'), join(scratchDirectory(), 'missing.mmdb')])
    await t.throwsAsync(openCountries(path), {code: 'bad_file', message: /geoipFile must be an mmdb file/});
});
