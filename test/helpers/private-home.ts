// ava loads this before each test file, so that neither a test nor a program that it starts writes to the real home.
import {join} from 'node:path';
import {scratchDirectory} from './scratch.ts';

const home = scratchDirectory();
process.env.XDG_DATA_HOME = join(home, 'data');
process.env.XDG_CACHE_HOME = join(home, 'cache');
