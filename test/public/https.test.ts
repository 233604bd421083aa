// The page as a public master serves it: through nginx with a certificate, and with a GeoIP file.
import {execFileSync} from 'node:child_process';
import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import test from 'ava';
import {prepareMaster} from '../helpers/master.ts';
import {buttonOf, namesIn, rowOf, settles, shareBrowser} from '../helpers/page.ts';
import {makeMmdb} from '../server/access/mmdb.ts';

const ADDRESSES = {Fjord: '203.0.113.5', Selva: '198.51.100.5', Nearby: '127.0.0.1'};

let url;
const visit = shareBrowser(test, async (file) => {
  const master = await prepareMaster(file, {
    server: {geoipFile: 'countries.mmdb'},
    nginx: {certificate: 'cert.pem', certificateKey: 'key.pem'},
  });
  const countries = {'203.0.113.0/24': {country: {iso_code: 'SE'}}, '198.51.100.0/24': {country_code: 'BR'}};
  writeFileSync(join(master.home, 'countries.mmdb'), makeMmdb(countries));
  const request = 'req -x509 -subj /CN=muster -newkey rsa:2048 -nodes -keyout key.pem -out cert.pem';
  execFileSync('openssl', request.split(' '), {cwd: master.home, stdio: 'pipe'});

  // No checker runs, so nothing is sent to these addresses.
  await Promise.all([master.start('api'), master.start('publisher')]);
  for (const [Name, ip] of Object.entries(ADDRESSES))
    await master.post({Port: 7777, Name, QueryWebSocketPort: 7780}, {headers: {'X-Real-IP': ip}});
  await master.listed((servers) => servers.length === 3);
  await master.startNginx();
  url = master.url.replace('http:', 'https:');
});

test.serial('the country that the master looked up is shown by name, and filters the list', async (t) => {
  const tab = await visit(t, url, {ignoreHTTPSErrors: true});
  await rowOf(tab, 'Selva').getByRole('img', {name: 'Brazil'}).waitFor();
  await tab.getByRole('combobox', {name: 'Country'}).selectOption({label: 'Sweden'});
  await settles(t, async () => [tab.url(), await namesIn(tab)], [`${url}/?country=SE`, ['Fjord']]);
  await rowOf(tab, 'Fjord').getByText('Sweden').click();
  t.is(await tab.locator('.facts').first().textContent(), 'CountrySweden');
});

test.serial('live players are offered only where an https page may connect', async (t) => {
  const tab = await visit(t, url, {ignoreHTTPSErrors: true});
  await rowOf(tab, 'Fjord').click();
  await tab.getByText('which an https page may not open').waitFor();
  t.is(await buttonOf(tab, 'Show live players').count(), 0);
  await tab.goBack();
  await rowOf(tab, 'Nearby').click();
  await buttonOf(tab, 'Show live players').waitFor();
});
