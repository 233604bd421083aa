/** Runs `task` now and after each pause, except while the tab is hidden. Returns a function that stops it. */
export function repeatWhileVisible(pauseMs: number, task: (stopped: AbortSignal) => unknown): () => void {
  const stopped = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let isRunning = false;

  function run(): void {
    clearTimeout(timer);
    if (document.hidden || isRunning || stopped.signal.aborted) return;
    isRunning = true;
    void Promise.resolve(task(stopped.signal)).finally(() => {
      isRunning = false;
      timer = setTimeout(run, pauseMs);
    });
  }

  document.addEventListener('visibilitychange', run, {signal: stopped.signal});
  run();
  return () => stopped.abort();
}
