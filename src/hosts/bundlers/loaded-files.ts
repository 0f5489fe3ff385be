const QUIET_MILLISECONDS = 1000;

/**
 * The files that reached this plugin's loader. A bundler does not tell when another plugin has taken a file instead,
 * so a wait also ends once loading has gone quiet. Giving up too early costs speed only.
 */
export class LoadedFiles {
  private readonly files = new Set<string>();
  private readonly listeners = new Set<() => void>();

  has = (file: string): boolean => this.files.has(file);

  add(file: string): void {
    this.files.add(file);
    for (const listener of this.listeners) listener();
  }

  waitFor(files: string[]): Promise<void> {
    return new Promise(resolve => {
      const finish = (): void => {
        clearTimeout(timer);
        this.listeners.delete(listener);
        resolve();
      };
      const timer = setTimeout(finish, QUIET_MILLISECONDS);
      const listener = (): void => (files.every(this.has) ? finish() : void timer.refresh());
      this.listeners.add(listener);
      listener();
    });
  }
}
