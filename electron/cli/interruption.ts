/** Resolves when the user or the system asks the process to end. A second Ctrl+C ends it at once. */
export function interruption(): Promise<void> {
  return new Promise((resolve) => {
    let first: number | undefined;
    for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) {
      process.on(signal, () => {
        first ??= Date.now();
        // npm and the launcher pass a signal on, so one key press can arrive several times.
        if (Date.now() - first > 500) process.exit(1);
        resolve();
      });
    }
  });
}
