import {render} from 'preact';
import {ListClient} from '../sdk/list/index.ts';
import {Page} from './page/page.tsx';
import {LiveList} from './state/live-list.ts';
import {browserStorage} from './state/preferences.ts';

const home = location.origin + location.pathname.replace(/\/[^/]*$/, '');
const live = new LiveList(new ListClient({masters: home, storage: browserStorage}));
render(<Page home={home} live={live} />, document.body);
