/** Resolves on SIGINT or SIGTERM, and in a supervised process also when its parent is gone. */
export function stopRequested(isSupervised = false): Promise<void> {
  return new Promise((resolve) => {
    process.on('SIGINT', resolve).on('SIGTERM', resolve);
    if (!isSupervised) return;
    if (process.connected) process.on('disconnect', resolve);
    else resolve();
  });
}
