import test from 'ava';
import {fillJoinUrl, isJoinTemplate} from '../../protocol/join-link.ts';
import {entry} from '../helpers/scripted-master.ts';

test('an IPv6 address gets brackets as a host or before a port, and nowhere else', (t) => {
  for (const [template, link] of Object.entries({
    'game://{ip}:{port}': 'game://[2001:db8::5]:7777',
    'game://{ip}/{id}': 'game://[2001:db8::5]/A_______________',
    'steam://connect/{ip}:{port}': 'steam://connect/[2001:db8::5]:7777',
    'game://{address}': 'game://[2001:db8::5]:7777',
    'game://join?ip={ip}&port={port}': 'game://join?ip=2001:db8::5&port=7777',
  }))
    t.is(fillJoinUrl(template, entry('A', {IP: '2001:db8::5'})), link);
});

test('a misspelt placeholder, or a scheme that runs in the page, is no template', (t) => {
  const wrong = ['game://{adress}', 'game://{IP}', 'game://{ip', 'JavaScript:alert(1)', '{ip}:1', 'game', ''];
  t.deepEqual(wrong.filter(isJoinTemplate), []);
});
