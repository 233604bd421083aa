import {createContext, type JSX} from 'preact';
import {useContext, useEffect, useState} from 'preact/hooks';
import {messageOf} from '../../common/errors.ts';
import {Icon} from '../parts/icon.tsx';
import {ask} from './api.ts';

/** Rises when everything on the page should be read again. */
export const Edition = createContext(0);
/** A request waits this long, so that typing sends only the last one. */
export const TYPING_PAUSE_MS = 250;

interface Reading<Reply> {
  /** While a new path is being read, this is still the last path's. */
  reply?: Reply;
  problem?: string;
  isCurrent: boolean;
}

/** Reads a path of the API, and again when the path or the `Edition` changes. */
export function useReading<Reply>(path: string | undefined, pauseMs = 0): Reading<Reply> {
  const edition = useContext(Edition);
  const [last, setLast] = useState<{path?: string; reply?: Reply; problem?: string}>({});
  useEffect(() => {
    if (path === undefined) return setLast({});
    let isWanted = true;
    const read = (): Promise<unknown> =>
      ask<Reply>(path).then(
        (reply) => isWanted && setLast({path, reply}),
        (error) => isWanted && setLast({path, problem: messageOf(error)}),
      );
    const timer = setTimeout(() => void read(), last.path === undefined ? 0 : pauseMs);
    return () => {
      isWanted = false;
      clearTimeout(timer);
    };
  }, [path, edition]);
  return {...last, isCurrent: last.path === path};
}

/** Runs one action at a time, and keeps the message of the last one if it failed. */
export function useAction(): {problem?: string; run: (action: () => Promise<void>) => void} {
  const [{isBusy, problem}, setState] = useState<{isBusy?: boolean; problem?: string}>({});
  function run(action: () => Promise<void>): void {
    if (isBusy) return;
    setState({isBusy: true});
    action().then(
      () => setState({}),
      (error) => setState({problem: messageOf(error)}),
    );
  }
  return {problem, run};
}

export function Problem({text}: {text: string | undefined}): JSX.Element | null {
  return text ? (
    <p class="notice" role="alert">
      <Icon name="warning" />
      {text}
    </p>
  ) : null;
}
