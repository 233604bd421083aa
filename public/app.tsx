import {render} from 'preact';
import {Page} from './page/page.tsx';
import {ignoreStrayDoubleClicks} from './parts/double-clicks.ts';
import {rescueFocus} from './parts/rescue-focus.ts';
import {LiveList} from './state/live-list.ts';
import {browserStorage} from './state/preferences.ts';

const home = location.origin + location.pathname.replace(/\/[^/]*$/, '');
render(<Page home={home} live={new LiveList({masters: home, storage: browserStorage})} />, document.body);
ignoreStrayDoubleClicks();
rescueFocus(document);
