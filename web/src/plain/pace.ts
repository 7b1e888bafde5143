/** Passes on the first value at once, and after that only the newest, once in each pause. */
export class Pace<T> {
  private waiting?: { value: T };
  private pause?: ReturnType<typeof setTimeout>;

  constructor(
    private readonly pauseMs: number,
    private readonly pass: (value: T) => void,
  ) {}

  offer(value: T): void {
    this.waiting = { value };
    if (this.pause === undefined) this.release();
  }

  stop(): void {
    clearTimeout(this.pause);
    this.pause = this.waiting = undefined;
  }

  private release(): void {
    const { waiting } = this;
    this.stop();
    if (!waiting) return;
    this.pause = setTimeout(() => this.release(), this.pauseMs);
    this.pass(waiting.value);
  }
}
