import {join} from 'node:path';
import test from 'ava';
import {testKit} from './scenarios.ts';

const driver = join(import.meta.dirname, 'node-driver.ts');
testKit(test, {name: 'Node.js', driver: () => [process.execPath, '--experimental-strip-types', driver]});
